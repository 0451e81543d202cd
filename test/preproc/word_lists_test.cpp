#include "test/preproc/tasks.h"

namespace xtrain::test {

TEST_F(Preproc, ListsWordsAsFirstSeenUnlessRankCuts) {
  scratch.write("a", "d c <unk> b\nb a c <s>\na a\n");
  const auto listed = [&](std::string_view filters) {
    run(fmt::format(
            "!PreprocVocab {{in_files: a, out_files: x, specs: [{{filenum: all, filters: [{}]}}]}}",
            filters),
        true);
    return scratch.read("x");
  };
  EXPECT_EQ(listed(""), "d\nc\nb\na\n");
  EXPECT_EQ(listed("!VocabFiltererFreq {min_freq: 2}"), "c\nb\na\n");
  EXPECT_EQ(listed("!VocabFiltererRank {max_rank: 2}"), "a\nc\n");
  EXPECT_EQ(listed("!VocabFiltererFreq {min_freq: 2}, !VocabFiltererRank {max_rank: 3}"),
            "c\nb\na\n");
  EXPECT_THAT(error_of([&] { listed("!VocabFiltererFreq {min_freq: 4}"); }),
              HasSubstr("4 different words, and none is left"));
}

}  // namespace xtrain::test
