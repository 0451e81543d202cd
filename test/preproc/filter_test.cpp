#include "test/preproc/tasks.h"

namespace xtrain::test {
namespace {

std::string filtering(std::string_view bounds) {
  return fmt::format(
      "!PreprocFilter {{in_files: [a, b], out_files: [x, y], specs: [!SentenceFiltererLength "
      "{{{}}}]}}",
      bounds);
}

TEST_F(Preproc, KeepsALineInAllFilesOrNone) {
  scratch.write("a", "a\nb b\nc c c\n\n");
  scratch.write("b", "A A A\nB  B\nC\nD\n");
  const auto kept = [&](std::string_view bounds) {
    run(filtering(bounds), true);
    return scratch.read("x") + scratch.read("y");
  };
  EXPECT_EQ(kept("min_all: 1, max_all: 2"), "b b\nB  B\n");
  EXPECT_EQ(kept("min_all: 1, max_all: 2, max_src: 3"), "b b\nc c c\nB  B\nC\n");
  EXPECT_EQ(kept("min_all: 3, min_src: 0"), "a\nA A A\n");
  EXPECT_EQ(kept("min_trg: 2, max_trg: 2"), "b b\nB  B\n");
  EXPECT_EQ(kept("max_all: [1, 2]"), "\nD\n");
}

TEST_F(Preproc, RefusesToFilterFilesThatAreNotParallel) {
  scratch.write("a", "a\nb\nc\n");
  scratch.write("b", "A\nB\n");
  EXPECT_THAT(refusal(filtering("")), HasSubstr("a has 3 lines but b has 2"));
  EXPECT_FALSE(exists(scratch / "x"));

  scratch.write("b", "A\nB\nC\n");
  scratch.write("x", "old\n");
  EXPECT_THAT(refusal(filtering("")), HasSubstr("x has 1 line but the filters now keep 3"));
  scratch.write("x", "1\n2\n3\n");
  run(filtering(""));
  EXPECT_EQ(scratch.read("x") + scratch.read("y"), "1\n2\n3\nA\nB\nC\n");
}

TEST_F(Preproc, RefusesLengthsThatCannotBeMeant) {
  scratch.write("a", "a\n");
  scratch.write("b", "A\n");
  EXPECT_THAT(refusal(filtering("max_all: [1, 2, 3]")), HasSubstr("3 numbers for 2 files"));
  EXPECT_THAT(refusal(filtering("min_trg: 3, max_all: 2")), HasSubstr("no line of file 1"));
  EXPECT_THAT(refusal(filtering("min_all: 2")), HasSubstr("leave no line"));
  EXPECT_THAT(refusal("!PreprocFilter {in_files: a, out_files: x, specs: !SentenceFiltererLength "
                      "{max_trg: 1}}"),
              HasSubstr("a second file"));
}

}  // namespace
}  // namespace xtrain::test
