#include "test/run_page/runs.h"

namespace xtrain::test {
namespace {

std::string treebank(std::string_view first_word, int its_head, std::string_view relation) {
  return fmt::format(
      "# sent_id = 1\n1\t{}\t_\tDET\t_\t_\t{}\tdet\t_\t_\n2\tcat\t_\tNOUN\t_\t_\t3\t{}\t_\t_\n"
      "3\tsleeps\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n",
      first_word, its_head, relation);
}

TEST(Samples, LinesStandBelowTheirSourceAndReference) {
  const std::string page =
      page_of({{.source = "eins\nzwei\n", .reference = "one\ntwo\n", .output = "\nto\n"}});
  EXPECT_THAT(page, testing::ContainsRegex("zwei</dd>[^<]*<dt>Reference[^/]*/dt><dd[^>]*>two</"
                                           "dd>[^<]*<dt>Output[^/]*/dt><dd[^>]*>to<"));
}

TEST(Samples, WrongArcsAreMarked) {
  const std::string page =
      page_of({{.source = treebank("A", 2, "nsubj"), .output = treebank("A", 3, "obj")}});
  EXPECT_THAT(page, HasSubstr("arc wrong-head\"><title>gold: det of cat<"));
  EXPECT_THAT(page, HasSubstr("arc wrong-label\"><title>gold: nsubj of sleeps<"));
  EXPECT_EQ(occurrences(page, "class=\"arc\""), 1);
}

TEST(Samples, ATreeIsComparedOnlyWithOneOfTheSameWords) {
  const std::string page =
      page_of({{.source = treebank("A", 2, "nsubj"),
                .output = treebank("The", 3, "obj") + treebank("A", 3, "nsubj")}});
  EXPECT_THAT(page, HasSubstr("Sentence 1, not compared"));
  EXPECT_EQ(occurrences(page, "class=\"arc wrong"), 1);
}

TEST(Samples, GraphsAndColumnsStandSideBySide) {
  EXPECT_THAT(page_of({{.source = "# header\n\n# ::id 1\n# ::snt Go\n(g / go-02)\n",
                        .output = "(s / stay-01)\n\n"}}),
              AllOf(HasSubstr("Reference</small><pre># ::snt Go\n(g / go-02)\n"),
                    HasSubstr("Output</small><pre>(s / stay-01)\n")));
  EXPECT_THAT(page_of({{.source = "in O\nRome B-LOC\n\n", .output = "in O\nRome B-PER\n\n"}}),
              AllOf(HasSubstr("Reference</small><pre>in O\nRome B-LOC\n"),
                    HasSubstr("Output</small><pre>in O\nRome B-PER\n")));
}

TEST(Samples, UnreadableFilesAreNotes) {
  EXPECT_THAT(page_of({{.output = "alone\n"}}),
              AllOf(HasSubstr("source is missing"), HasSubstr(">alone<")));
  EXPECT_THAT(page_of({{.output = treebank("A", 9, "obj")}}), HasSubstr("out of range"));
}

}  // namespace
}  // namespace xtrain::test
