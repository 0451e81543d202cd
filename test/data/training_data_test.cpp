#include "xtrain/data/training_data.h"

#include <set>

#include "test/data/data_components.h"
#include "xtrain/data/epoch.h"
#include "xtrain/data/reader.h"

namespace xtrain::test {
namespace {

class TrainingDataTest : public testing::Test {
 protected:
  Corpus::Args& add_corpus(const std::string& sources, const std::string& targets) {
    const std::string name = std::to_string(options.corpora.size());
    return options.corpora.emplace_back(
        std::vector{InputFile{scratch.write(name + ".src", sources)}},
        InputFile{scratch.write(name + ".trg", targets)});
  }

  std::shared_ptr<TrainingData> open() const {
    return std::make_shared<TrainingData>(options, TrainingData::current_keys(options));
  }

  std::vector<uint32_t> drawn(uint64_t epoch = 0) const {
    std::vector<uint32_t> indices;
    for (const Example& example : open()->draw(Random(epoch))) indices.push_back(example.index);
    return indices;
  }

  Tokens first_source() const {
    return Epoch(open(), *build_data<Batcher>("!InOrderBatcher {batch_size: 99}"), Random())
        .batch(0)
        .src.ids;
  }

  Scratch scratch;
  std::shared_ptr<Reader> reader =
      build_data<Reader>("!PlainTextReader {vocab: !Vocab {i2w: [<s>, </s>, a, b, <2de>]}}");
  TrainingData::Options options{
      .src_reader = reader.get(), .trg_reader = reader.get(), .cache_folder = scratch / "cache"};
};

}  // namespace

TEST_F(TrainingDataTest, SkipsEmptyAndLongPairsWithOneSummary) {
  add_corpus("a\n\na a a\nb\na a\nb\n", "a\na\na\n \na\na\n");
  options.limits.max_src_len = 3;
  EXPECT_THAT(
      log_of([&] { EXPECT_THAT(drawn(), ElementsAre(0, 4, 5)); }),
      HasSubstr("skipped 2 pairs with an empty side (lines 2, 4) and 1 pair over the limit"));
  options.max_sentences = 2;
  EXPECT_THAT(drawn(), ElementsAre(0, 4));
  options.limits.max_src_len = 1;
  EXPECT_THAT(error_of([&] { open(); }), HasSubstr("no sentence pair is left"));
}

TEST_F(TrainingDataTest, RefusesFilesOfDifferentLength) {
  add_corpus("a\nb\nb\n", "a\nb\n");
  EXPECT_THAT(error_of([&] { open(); }),
              AllOf(HasSubstr("0.src has 3 lines"), HasSubstr("0.trg has 2")));
}

TEST_F(TrainingDataTest, SamplesAnewForEachEpoch) {
  add_corpus(repeat("a\n", 100), repeat("b\n", 100));
  options.sample_size = 10;
  const std::vector<uint32_t> sample = drawn(1);
  EXPECT_EQ(std::set(sample.begin(), sample.end()).size(), 10);
  EXPECT_EQ(drawn(1), sample);
  EXPECT_NE(drawn(2), sample);
}

TEST_F(TrainingDataTest, MixesCorporaByWeight) {
  add_corpus(repeat("a\n", 90), repeat("a\n", 90)).weight = 3;
  add_corpus(repeat("b\n", 10), repeat("b\n", 10)).weight = 1;
  const std::vector<uint32_t> indices = drawn();
  EXPECT_EQ(indices.size(), 100);
  EXPECT_EQ(std::ranges::count_if(indices, [](uint32_t index) { return index >= 90; }), 25);
  for (uint32_t index = 90; index < 100; ++index) {
    EXPECT_THAT(std::ranges::count(indices, index), testing::AnyOf(2, 3));
  }
}

TEST_F(TrainingDataTest, TagsTheSourcesOfOneCorpus) {
  add_corpus("a\n", "a\n");
  add_corpus("b\n", "a\n").src_tag = "<2de>";
  EXPECT_THAT(first_source(), ElementsAre(2, kEndToken, 4, 3, kEndToken));
  options.corpora[1].src_tag = "<2fr>";
  EXPECT_THAT(error_of([&] { open(); }), HasSubstr("does not know the tag '<2fr>'"));
}

TEST_F(TrainingDataTest, TokenisesAgainOnlyIfTheTextOrTheReaderChanges) {
  add_corpus("a\n", "b b\n");
  const Path cached = scratch / "cache" / TrainingData::current_keys(options)[0];
  open();
  const auto long_ago = last_write_time(cached) - std::chrono::hours(1);
  last_write_time(cached, long_ago);
  EXPECT_THAT(first_source(), ElementsAre(2, kEndToken));
  EXPECT_TRUE(last_write_time(cached) == long_ago);

  scratch.write("0.src", "b\n");
  EXPECT_THAT(first_source(), ElementsAre(3, kEndToken));
  const auto other = build_data<Reader>("!PlainTextReader {vocab: !Vocab {i2w: [<s>, </s>, b]}}");
  options.src_reader = other.get();
  EXPECT_THAT(first_source(), ElementsAre(2, kEndToken));
}

TEST_F(TrainingDataTest, MendsADamagedCache) {
  add_corpus("a b\n", "b\n");
  open();
  flip_bit(scratch / "cache" / TrainingData::current_keys(options)[0], 0);
  EXPECT_THAT(log_of([&] { EXPECT_THAT(first_source(), ElementsAre(2, 3, kEndToken)); }),
              HasSubstr("is damaged; tokenising"));
}

TEST_F(TrainingDataTest, KeepsTheOrderOfLinesAcrossThreads) {
  std::string text;
  Tokens expected;
  Random random(1);
  while (text.size() < 3'000'000) {
    const bool first = random.below(2) == 0;
    text += (first ? "a" : "b") + std::string(100, ' ') + "\n";
    expected.insert(expected.end(), {first ? 2 : 3, kEndToken});
  }
  add_corpus(text, text);
  const auto batcher = build_data<Batcher>("!InOrderBatcher {batch_size: 1000000}");
  EXPECT_TRUE(Epoch(open(), *batcher, Random()).batch(0).src.ids == expected);
}

TEST_F(TrainingDataTest, AnEpochSeeksToAnyBatch) {
  add_corpus(repeat("a\n", 40), repeat("b\n", 40));
  const auto batcher = build_data<Batcher>("!InOrderBatcher {batch_size: 2}");
  const auto order = [&](uint64_t seed) {
    Epoch epoch(open(), *batcher, Random(seed));
    std::vector<uint64_t> firsts;
    for (size_t i = 0; i < epoch.batch_count(); ++i) {
      firsts.push_back(epoch.batch(i).sentence_ids[0]);
    }
    return firsts;
  };
  EXPECT_EQ(Epoch(open(), *batcher, Random(1)).batch(13).sentence_ids[0], order(1)[13]);
  EXPECT_NE(order(1), order(2));
}

}  // namespace xtrain::test
