#include "test/support/scratch.h"
#include "test/support/scripts.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/subwords.h"
#include "xtrain/text/vocab.h"

namespace xtrain::test {

TEST(SubwordGrowth, KeepsOldIdsAndSegmentationsAndSpellsTheNewText) {
  const Scratch folder;
  const std::vector<std::string> old_lines{"the cat sat on a mat", "that hat has a cost"};
  const std::vector<std::string> new_lines = ManyScripts(1).composed;
  const std::array new_files{folder.write("new", join_lines(new_lines))};
  for (const SubwordType type :
       {SubwordType::bpe, SubwordType::unigram, SubwordType::characters, SubwordType::words}) {
    const std::string bytes =
        learn_subwords(std::array{folder.write("old", join_lines(old_lines))}, {type, 30});
    const std::string more = extend_subwords(bytes, new_files, {.tags = {"<2yo>"}});
    const SubwordModel old(bytes, "old", Preparation::exact);
    const SubwordModel grown(more, "grown", Preparation::exact);
    for (Token id = 0; id < old.size(); ++id) EXPECT_EQ(grown.piece(id), old.piece(id));
    for (const std::string& line : old_lines) EXPECT_EQ(grown.encode(line), old.encode(line));
    for (const std::string& line : new_lines) ASSERT_EQ(grown.decode(grown.encode(line)), line);
    EXPECT_THAT(grown.piece(grown.encode("<2yo>").back()), testing::EndsWith("<2yo>"));
    EXPECT_TRUE(extend_subwords(more, new_files, {.tags = {"<2yo>"}}) == more);
  }
}

TEST(SubwordLearning, KeepsRoomForCharactersThatItsSampleLacks) {
  const Scratch folder;
  const std::vector<std::string> lines = ManyScripts(2).composed;
  const std::array files{folder.write("text", join_lines(lines))};
  for (const int max_lines : {20, 1000}) {
    const SubwordModel model(learn_subwords(files, {.vocab_size = 120, .max_lines = max_lines}),
                             "model", Preparation::exact);
    EXPECT_EQ(model.size(), 120);
    for (const std::string& line : lines) ASSERT_EQ(model.decode(model.encode(line)), line);
  }
}

TEST(SubwordGrowth, LeavesOutWhatTheCoverageAllows) {
  const Scratch folder;
  const std::string bytes = learn_subwords(std::array{folder.write("old", "a\n")}, {});
  const Path text = folder.write("new", repeat("a", 950) + repeat("b", 45) + "ccccc\n");
  const SubwordModel grown(extend_subwords(bytes, std::array{text}, {0.99}), "grown");
  EXPECT_TRUE(grown.can_spell("b"));
  EXPECT_FALSE(grown.can_spell("c"));
}

TEST(WordsToGain, AreAllNewOnesUnlessTheVocabularyWasCutFromSuchText) {
  LabelSet::Counts counts{{"ß", 1}};
  for (int i = 0; i < 3000; ++i) counts[fmt::format("w{}", i)] = i < 2000 ? 5 : 1;
  const auto is_frequent = [&](const std::string& word) { return counts.at(word) == 5; };
  log_of([&] { EXPECT_THAT(words_to_gain(counts, 2003, is_frequent), ElementsAre("ß")); });

  counts["new"] = 3;
  const std::vector<std::string> gained = words_to_gain(counts, 2003, is_frequent);
  EXPECT_EQ(gained.size(), 1002);
  EXPECT_EQ(gained[0], "new");
}

}  // namespace xtrain::test
