#include "test/preproc/tasks.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {
namespace {

std::string lower_casing(
    std::string_view files,
    std::string_view specs = "{filenum: all, normalizers: [!NormalizerLower {}]}") {
  return fmt::format("!PreprocNormalize {{{}, specs: [{}]}}", files, specs);
}

TEST_F(Preproc, ChainsStepsAndLetsAFileHaveItsOwn) {
  scratch.write("a", " Hi, x\r\n\n");
  scratch.write("b", gzip("Hi, x"));
  run(R"(!PreprocTokenize
in_files: [a, b]
out_files: [out/a, out/b]
specs:
- filenum: 1
  tokenizers:
  - !UnicodeTokenizer {use_merge_symbol: false}
  - !CharacterTokenizer {}
- filenum: all
  tokenizers:
  - !UnicodeTokenizer {}
)");
  EXPECT_EQ(scratch.read("out/a"), "Hi ↹, x\n\n");
  EXPECT_EQ(scratch.read("out/b"), "H i __ , __ x\n");
}

TEST_F(Preproc, KeepsOutputsUnlessToldToOverwrite) {
  scratch.write("a", "É\n");
  scratch.write("x", "old\n");
  const std::string task = lower_casing("in_files: [a, a], out_files: [x, y]");
  run(task);
  EXPECT_EQ(scratch.read("x") + scratch.read("y"), "old\né\n");
  run(task, true);
  EXPECT_EQ(scratch.read("x"), "é\n");
}

TEST_F(Preproc, WritesGzipByName) {
  std::string text;
  Random random;
  for (int i = 0; i < 30000; ++i) text += fmt::format("{}\n", random.next());
  scratch.write("a", text);
  run(lower_casing("in_files: a, out_files: x.gz"));
  EXPECT_TRUE(scratch.read("x.gz").starts_with("\x1f\x8b"));
  EXPECT_TRUE(read_text(scratch / "x.gz") == text);
}

TEST_F(Preproc, LeavesNoHalfFile) {
  scratch.write("a", repeat("good\n", 50000) + "\xff\n");
  EXPECT_THAT(refusal(lower_casing("in_files: a, out_files: x")), HasSubstr("a:50001"));
  EXPECT_THAT(files_in(scratch.path()), ElementsAre(scratch / "a"));
}

TEST_F(Preproc, RefusesOutputsThatDoNotFitTheInputs) {
  create_symlink(scratch.write("a", "A\n"), scratch / "link");
  const auto of = [](std::string_view files) { return refusal(lower_casing(files)); };
  EXPECT_THAT(of("in_files: [a, b], out_files: x"), HasSubstr("2 files but out_files names 1"));
  EXPECT_THAT(of("in_files: [a, b], out_files: [x, ./a]"),
              HasSubstr("both an input and an output"));
  EXPECT_THAT(of("in_files: [a, b], out_files: [x, x]"), HasSubstr("x is written twice"));
  EXPECT_THAT(of("in_files: a, out_files: link"), HasSubstr("the same file as the input a"));
  EXPECT_THAT(of("in_files: a, out_files: ."), HasSubstr("it is a folder"));
}

TEST_F(Preproc, ExplainsMistakesInSpecs) {
  const auto of = [](std::string_view specs) {
    return refusal(lower_casing("in_files: a, out_files: x", specs));
  };
  const std::string all = "{filenum: all, normalizers: []}, ";
  EXPECT_THAT(of("{filenum: all, normalisers: []}"),
              AllOf(HasSubstr("specs.0 has no key 'normalisers'"),
                    HasSubstr("did you mean 'normalizers'?")));
  EXPECT_THAT(of("{normalizers: []}"), HasSubstr("specs.0 needs the key 'filenum'"));
  EXPECT_THAT(of("{filenum: -1, normalizers: []}"), HasSubstr("specs.0.filenum must be 'all' or"));
  EXPECT_THAT(of("{filenum: 0, normalizers: []}"), HasSubstr("needs an entry with filenum: all"));
  EXPECT_THAT(of(all + "{filenum: 1, normalizers: []}"), HasSubstr("filenum 1 is out of range"));
  EXPECT_THAT(of(all + all), HasSubstr("filenum all twice"));
  EXPECT_THAT(of("!NormalizerLower {}"), HasSubstr("a mapping of filenum and normalizers"));
  EXPECT_THAT(of("{filenum: all, normalizers: [!UnicodeTokenizer {}]}"),
              HasSubstr("specs.0.normalizers.0 must be a normalizer"));
}

}  // namespace
}  // namespace xtrain::test
