#include "test/reports/reporting.h"

namespace xtrain::test {
namespace {

std::vector<std::shared_ptr<Reporter>> every_reporter(const Scratch& scratch, const Path& folder) {
  const std::string corpus = "train_trg_file: " + yaml_path(scratch.write("train", "a\n"));
  std::vector<std::shared_ptr<Reporter>> all;
  for (const std::string& tag : registry_of({register_reporters}).tags()) {
    all.push_back(reporter(tag, folder, tag == "OOVStatisticsReporter" ? corpus : ""));
  }
  return all;
}

TEST(EveryReporter, WritesItsFileEvenForNoSentences) {
  const Scratch scratch;
  const Path folder = scratch / "new/reports";
  for (const auto& one : every_reporter(scratch, folder)) one->report({});
  EXPECT_THAT(files_in(folder),
              ElementsAre(folder / "attention.html", folder / "charcut.html",
                          folder / "compare-mt.txt", folder / "oov-statistics.txt"));
  for (const Path& file : files_in(folder)) EXPECT_THAT(read_file(file), Not(HasSubstr("nan")));
}

TEST(EveryReporter, PutsItsStyleInItsPage) {
  const Scratch scratch;
  for (const auto& one : every_reporter(scratch, scratch.path())) one->report({});
  for (const char* file : {"attention.html", "charcut.html"}) {
    EXPECT_THAT(scratch.read(file), HasSubstr("<style>\nbody {")) << file;
  }
}

TEST(EveryReporter, KeepsSentencesAsTextInPagesAndImages) {
  const Scratch scratch;
  const std::string text = "<script>\"{{ 1 }}{% endfor %}\xff";
  const ReportedSentences sentences{{text, text, text, {text}, {text}, {{1}}},
                                    translated("<script>", "{{ 1 }}"),
                                    translated("a", "<script>")};
  for (const auto& one : every_reporter(scratch, scratch.path())) one->report(sentences);
  for (const char* file : {"attention.html", "charcut.html", "img/attention.1.svg"}) {
    EXPECT_THAT(scratch.read(file),
                AllOf(HasSubstr(">&#60;script&#62;&#34;{{ 1 }}{% endfor %}\ufffd<"),
                      Not(HasSubstr("<script")), Not(HasSubstr("\xff"))))
        << file;
  }
}

TEST(EveryReporter, FindsAnUnwritableFolderWhenPreparing) {
  const Scratch scratch;
  for (const auto& one : every_reporter(scratch, scratch.write("file", "") / "reports")) {
    EXPECT_THAT(error_of<Error>([&] { one->prepare(); }), HasSubstr("file/reports"));
  }
}

TEST(EveryReporter, RefusesAMissingReferenceIfItNeedsThem) {
  const Scratch scratch;
  const ReportedSentences sentences{translated("", ""), {.output = "a", .attention = {{1}}}};
  for (const auto& one : every_reporter(scratch, scratch.path())) {
    EXPECT_THAT(error_of([&] { one->report(sentences); }),
                HasSubstr(one->needs_references() ? "sentence 2 has none" : "nothing was thrown"));
  }
}

}  // namespace
}  // namespace xtrain::test
