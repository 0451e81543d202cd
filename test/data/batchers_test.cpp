#include <set>

#include "test/data/data_components.h"
#include "xtrain/data/batcher.h"

namespace xtrain::test {
namespace {

using Groups = std::vector<std::set<uint32_t>>;

// Each with its index, source length and target length.
const std::vector<Example> kExamples{{0, 5, 2}, {1, 2, 6}, {2, 4, 3}, {3, 2, 4}, {4, 3, 3}};

Groups groups(const std::string& batcher, std::vector<Example> examples = kExamples,
              uint64_t seed = 0) {
  Groups indices;
  for (const std::span<Example> batch : build_data<Batcher>(batcher)->cut(examples, Random(seed))) {
    indices.emplace_back();
    for (const Example& example : batch) indices.back().insert(example.index);
  }
  return indices;
}

}  // namespace

TEST(Batchers, CountSentencesInTheirOrder) {
  EXPECT_EQ(groups("!InOrderBatcher {batch_size: 2}"), (Groups{{0, 1}, {2, 3}, {4}}));
  EXPECT_EQ(groups("!SrcBatcher {batch_size: 2}"), (Groups{{1, 3}, {2, 4}, {0}}));
  EXPECT_EQ(groups("!TrgBatcher {batch_size: 3}"), (Groups{{0, 2, 4}, {1, 3}}));
  EXPECT_EQ(groups("!SrcTrgBatcher {batch_size: 1}"), (Groups{{3}, {1}, {4}, {2}, {0}}));
  EXPECT_EQ(groups("!TrgSrcBatcher {batch_size: 1}"), (Groups{{0}, {4}, {2}, {3}, {1}}));
}

TEST(Batchers, BudgetPaddedWords) {
  // (2 + 6) × 2 fits in 16, (3 + 6) × 3 does not; (4 + 3) × 2 fits, (5 + 3) × 3 does not.
  const Groups expected{{1, 3}, {2, 4}, {0}};
  EXPECT_EQ(groups("!WordSrcTrgBatcher {words_per_batch: 16}"), expected);
  EXPECT_EQ(groups("!WordSrcBatcher {avg_batch_size: 2.4}"), expected);  // 2.4 × 34 / 5 = 16.32
  EXPECT_EQ(groups("!WordTrgBatcher {words_per_batch: 1}").size(), 5);
  EXPECT_THAT(error_of([] { groups("!WordTrgSrcBatcher {}"); }), HasSubstr("exactly one of"));
}

TEST(Batchers, TokenBatcherBudgetsRealTargetTokens) {
  EXPECT_EQ(groups("!TokenBatcher {max_tokens: 10}"), (Groups{{0, 2, 4}, {1, 3}}));
}

TEST(Batchers, AVeryLongSentenceIsBatchedAlone) {
  std::vector<Example> examples = kExamples;
  examples.push_back({5, 1200, 3});
  for (const char* batcher : {"!TokenBatcher {}", "!TokenBatcher {sort_by_length: false}"}) {
    EXPECT_THAT(groups(batcher, examples), testing::Contains(std::set<uint32_t>{5}));
  }
}

TEST(Batchers, KeepEverySentenceOnceAndMixByTheirStream) {
  std::vector<Example> examples;
  for (uint32_t i = 0; i < 200; ++i) examples.push_back({i, 2 + (i % 3), 2 + (i % 5)});
  for (const char* batcher :
       {"!SentShuffleBatcher {batch_size: 7}", "!WordShuffleBatcher {words_per_batch: 50}",
        "!SrcBatcher {batch_size: 7}", "!TokenBatcher {max_tokens: 30}"}) {
    const Groups first = groups(batcher, examples, 1);
    std::multiset<uint32_t> seen;
    for (const std::set<uint32_t>& batch : first) seen.insert(batch.begin(), batch.end());
    EXPECT_EQ(seen.size(), 200) << batcher;
    EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 200) << batcher;
    EXPECT_EQ(groups(batcher, examples, 1), first) << batcher;
    EXPECT_NE(groups(batcher, examples, 2), first) << batcher;
  }
  const char* fixed = "!SrcBatcher {batch_size: 7, break_ties_randomly: false}";
  EXPECT_EQ(groups(fixed, examples, 1), groups(fixed, examples, 2));
}

TEST(Batchers, SayThatTheyNeverPad) {
  EXPECT_EQ(log_of([] { groups("!InOrderBatcher {pad_src_to_multiple: 1}"); }), "");
  EXPECT_THAT(log_of([] { groups("!InOrderBatcher {pad_src_to_multiple: 4}"); }),
              HasSubstr("pad_src_to_multiple has no effect"));
}

}  // namespace xtrain::test
