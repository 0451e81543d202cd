#include <ATen/ops/tensor.h>

#include "test/pretrained/published.h"
#include "xtrain/pretrained/windows.h"

namespace xtrain::test {
namespace {

using Encoder = Published<PretrainedEncoder>;

Tensor read_words(const Encoder& encoder, const std::vector<std::string>& words,
                  Pass pass = Pass::evaluation()) {
  Sentence sentence{std::make_shared<Sentence::Columns>(Sentence::Columns{"form"})};
  for (const std::string& word : words) sentence.words.push_back({{word}});
  SentenceBatch reading({&sentence, 1}, {}, pass);
  return (*encoder.object)(reading);
}

Tensor read_ids(const Encoder& encoder, const Tokens& ids) {
  PackedIds sentences;
  sentences.add(ids);
  Pass pass = Pass::evaluation();
  return encoder->subword_states(sentences, Packing(sentences.offsets), pass);
}

}  // namespace

// The figures are those of the transformers package, version 5.27, on the same files: the start of
// the last token's state in the top layer, and its mean over all three layers.
TEST(PretrainedEncoder, GivesTheStatesOfTransformers) {
  const std::map<std::string, std::array<std::vector<float>, 2>> expected{
      {"bert", {{{1.173877F, 1.341287F, 1.369711F}, {1.020364F, 1.881516F, 0.430835F}}}},
      {"roberta", {{{0.505619F, -0.352654F, -0.261612F}, {0.041629F, -0.724710F, 0.574328F}}}},
      {"xlm-roberta", {{{0.505619F, -0.352654F, -0.261612F}, {0.041629F, -0.724710F, 0.574328F}}}}};
  for (const auto& [kind, states] : expected) {
    for (const int i : {0, 1}) {
      const Tensor found =
          read_ids(Encoder(kind, i == 0 ? "mixed_layers: 1" : ""), {10, 20, 30, 40});
      EXPECT_TRUE(close_to(found[3].slice(0, 0, 3), at::tensor(states[i]))) << kind;
    }
  }
}

// Likewise, of the top layer alone.
TEST(PretrainedEncoder, GivesTheStatesOfTransformersInTheOtherFamilies) {
  const std::map<std::string, std::vector<float>> expected{
      {"distilbert", {-0.763946F, -1.637412F, -3.485687F}},
      {"electra", {0.874687F, -0.966299F, -0.357531F}},
      {"camembert", {0.505619F, -0.352654F, -0.261612F}},
      {"modernbert", {0.981006F, -0.516137F, 1.212688F}}};
  for (const auto& [kind, state] : expected) {
    const Encoder encoder(kind, "mixed_layers: 1");
    for (const Kernels kernels : {Kernels::fused, Kernels::aten}) {
      const Tensor found =
          with_kernels(kernels, [&] { return read_ids(encoder, {10, 20, 30, 40}); });
      EXPECT_TRUE(close_to(found[3].slice(0, 0, 3), at::tensor(state))) << kind;
    }
  }
}

TEST(PretrainedEncoder, HasTheGradientsOfTheReferenceWithLocalLayersOrNarrowEmbeddings) {
  for (const char* kind : {"modernbert", "electra"}) {
    const Encoder encoder(kind, "freeze_embeddings: false, recompute: true");
    const auto train = [&] {
      return loss_and_gradients(encoder.context, [&] {
        return read_words(encoder, {"one", "two"}, Pass::training(Random(1))).sin().sum();
      });
    };
    const auto fused = train();
    for (const auto& [name, expected] : with_kernels(Kernels::aten, train)) {
      EXPECT_TRUE(close_to(fused.at(name), expected, 1e-4)) << name;
      EXPECT_GT(expected.abs().max().item<double>(), 0) << name;
    }
  }
}

TEST(PretrainedEncoder, PoolsEachWordsSubwords) {
  const Encoder mean("roberta");
  const hub::Repository repository(mean.folder.path(), "main");
  const auto tokenizer = hub::make_tokenizer(hub::fetch_tokenizer_files(repository, "roberta"),
                                             "roberta", hub::Side::source, "");
  const Tensor subwords = read_ids(mean, tokenizer->encode("<s> zq xjk</s>"));
  const Tensor second = subwords.slice(0, 1 + std::ssize(tokenizer->encode(" zq")), -1);
  ASSERT_GT(second.size(0), 1);
  const Tensor words = read_words(mean, {"zq", "xjk"});
  EXPECT_TRUE(close_to(words[0], subwords[0]));
  EXPECT_TRUE(close_to(words[2], second.mean(0)));
  EXPECT_TRUE(
      close_to(read_words(Encoder("roberta", "pooling: first"), {"zq", "xjk"})[2], second[0]));
  EXPECT_TRUE(
      close_to(read_words(Encoder("roberta", "pooling: last"), {"zq", "xjk"})[2], second[-1]));
}

TEST(PretrainedEncoder, GivesAWordOfNoSubwordsARow) {
  const Encoder encoder("bert");
  EXPECT_TRUE(read_words(encoder, {"a", "\u00AD"}).equal(read_words(encoder, {"a", "[UNK]"})));
}

TEST(PretrainedEncoder, ReadsALongSentenceInWindows) {
  const Encoder encoder("bert", "window: 6");
  const Tensor whole = read_words(encoder, {"a", "b", "c", "d", "e", "f", "g", "h"});
  EXPECT_TRUE(
      close_to(whole.slice(0, 0, 4), read_words(encoder, {"a", "b", "c", "d"}).slice(0, 0, 4)));
  EXPECT_TRUE(
      close_to(whole.slice(0, 4, 6), read_words(encoder, {"c", "d", "e", "f"}).slice(0, 2, 4)));
  EXPECT_TRUE(close_to(whole.slice(0, 6), read_words(encoder, {"e", "f", "g", "h"}).slice(0, 2)));
}

TEST(Windows, GiveEachTokenOneOwnerThatSeesIt) {
  for (size_t width = 1; width < 12; ++width) {
    for (size_t length = 1; length < 40; ++length) {
      size_t next = 0;
      for (const auto& [begin, end, own_begin, own_end] : slide_windows(length, width)) {
        ASSERT_EQ(std::exchange(next, own_end), own_begin);
        ASSERT_TRUE(begin <= own_begin && own_begin <= own_end && own_end <= end &&
                    end - begin == std::min(width, length));
      }
      ASSERT_EQ(next, length);
    }
  }
}

TEST(PretrainedEncoder, TrainsOnWhatItEvaluatesWhenFrozen) {
  for (const char* mix :
       {"freeze: true", "freeze: true, mixed_layers: 2",
        "frozen_layers: 1, mixed_layers: 1, dropout: 0", "frozen_layers: 1, dropout: 0"}) {
    const Encoder encoder("xlm-roberta", mix);
    for (int time = 0; time < 2; ++time) {
      EXPECT_TRUE(read_words(encoder, {"one", "two"}, Pass::training(Random(1)))
                      .equal(read_words(encoder, {"one", "two"})))
          << mix;
    }
  }
}

}  // namespace xtrain::test
