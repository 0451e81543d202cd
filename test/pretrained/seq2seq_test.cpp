#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include "test/pretrained/published.h"
#include "xtrain/nn/precision.h"
#include "xtrain/pretrained/state_cache.h"

namespace xtrain::test {
namespace {

// Ids that no renumbering moves. The first pair is longer than T5's farthest distance.
Batch two_pairs() {
  Batch batch;
  batch.add(Tokens{10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, kEndToken},
            Tokens{15, 25, 35, 45, 55, 65, 75, 85, 95, 105, 115, kEndToken}, 0);
  batch.add(Tokens{7, kEndToken}, Tokens{8, 9, kEndToken}, 1);
  return batch;
}

std::map<std::string, Tensor> train_once(const Published<PretrainedSeq2Seq>& model,
                                         const Batch& batch = two_pairs()) {
  return loss_and_gradients(model.context, [&] {
    Pass pass = Pass::training(Random(3));
    return model->negative_log_likelihood(batch, pass);
  });
}

class EverySeq2Seq : public testing::TestWithParam<std::string> {};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EverySeq2Seq,
                         testing::Values("t5", "flan", "bart", "marian", "mt5", "byt5", "m2m_100",
                                         "nllb", "mbart"),
                         [](const auto& test) { return test.param; });

// The figures are those of the transformers package, version 5.27, on the same files.
TEST_P(EverySeq2Seq, ScoresAsTransformersDoes) {
  const std::map<std::string, std::array<double, 2>> expected{
      {"t5", {-68.61534, -16.99132}},      {"flan", {-69.23326, -17.39509}},
      {"bart", {-75.10421, -17.58167}},    {"marian", {-72.08926, -18.04511}},
      {"mt5", {-69.23327, -17.39509}},     {"byt5", {-72.01218, -18.04782}},
      {"m2m_100", {-74.35174, -17.10869}}, {"nllb", {-74.28403, -17.7968}},
      {"mbart", {-77.85901, -18.60403}}};
  const Published<PretrainedSeq2Seq> model(GetParam());
  Pass pass = Pass::evaluation();
  const Tensor found = model->log_probabilities(two_pairs(), pass);
  for (const int i : {0, 1}) EXPECT_NEAR(found[i].item<double>(), expected.at(GetParam())[i], 1e-4);
}

TEST_P(EverySeq2Seq, DecodesAsItTrainsWithEitherKernels) {
  const Published<PretrainedSeq2Seq> model(GetParam());
  const Batch batch = two_pairs();
  Pass pass = Pass::evaluation();
  const auto expected = model->log_probabilities(batch, pass)[0].item<double>();
  for (const Kernels kernels : {Kernels::fused, Kernels::aten}) {
    with_kernels(kernels, [&] {
      const auto decoding = model->start(batch.src);
      decoding->reorder(Tokens{1, 0});
      double total = 0;
      for (Token last = kStartToken; const Token next : batch.trg[0]) {
        total += decoding->step(Tokens(2, std::exchange(last, next)))[1][next].item<double>();
      }
      EXPECT_NEAR(total, expected, 1e-4);
    });
  }
}

TEST_P(EverySeq2Seq, HasTheGradientsOfTheReference) {
  const Published<PretrainedSeq2Seq> model(GetParam());
  const auto fused = train_once(model);
  for (const auto& [name, expected] :
       with_kernels(Kernels::aten, [&] { return train_once(model); })) {
    EXPECT_TRUE(close_to(fused.at(name), expected, 1e-4)) << name;
    EXPECT_GT(expected.abs().max().item<double>(), 0) << name;
  }
}

TEST_P(EverySeq2Seq, RDropAddsAQuarterOfAlphaTimesTheDivergencesOfTwoPasses) {
  const Published<PretrainedSeq2Seq> plain(GetParam());
  const auto one_pass = [&](const Batch& batch) {
    Pass pass = Pass::training(Random(3));
    Pass same = pass;
    return std::pair(plain->negative_log_likelihood(batch, pass).item<double>(),
                     plain->core().trace(batch, same).log_probs);
  };
  Batch other_masks = two_pairs();
  for (uint64_t& id : other_masks.sentence_ids) id = ~id;
  const auto [first, p] = one_pass(two_pairs());
  const auto [second, q] = one_pass(other_masks);
  const auto divergences = p.exp().sub(q.exp()).mul(p.sub(q)).sum().item<double>();
  EXPECT_GT(divergences, 0.01);
  const Published<PretrainedSeq2Seq> model(GetParam(), "r_drop: 6");
  EXPECT_NEAR(train_once(model).at("loss").item<double>(),
              ((first + second) / 2) + (1.5 * divergences), 1e-3);
}

TEST_P(EverySeq2Seq, ReadsAndWritesText) {
  const Published<PretrainedSeq2Seq> model(GetParam(), "prefix: 'Do it:'");
  const auto round_trip = [](const Reader& reader, std::string_view line) {
    const Tokens ids = reader.encode(line);
    EXPECT_EQ(std::ranges::find_if(ids, [](Token id) { return id <= kEndToken; }), ids.end() - 1);
    return reader.decode(TokenSpan(ids).first(ids.size() - 1));
  };
  EXPECT_EQ(round_trip(model->src_reader(), "A dog, 2 cats."), "Do it: A dog, 2 cats.");
  EXPECT_EQ(round_trip(model->trg_reader(), "A dog, 2 cats."), "A dog, 2 cats.");
  EXPECT_THAT(round_trip(model->trg_reader(), "a</s>b<pad>"), testing::StartsWith("a"));
  EXPECT_THAT(model->src_reader().encode(" "), ElementsAre(kEndToken));
}

TEST_P(EverySeq2Seq, HasTheSameGradientsWhenItRecomputes) {
  for (const std::string tuning : {"", "lora_rank: 2, "}) {
    const auto expected = train_once(Published<PretrainedSeq2Seq>(GetParam(), tuning));
    for (const auto& [name, found] :
         train_once(Published<PretrainedSeq2Seq>(GetParam(), tuning + "recompute: true")))
      EXPECT_TRUE(close_to(found, expected.at(name), 1e-6)) << name;
  }
}

TEST_P(EverySeq2Seq, ComputesWithFrozenBfloat16AsWithRoundedFloat32) {
  const Published<PretrainedSeq2Seq> narrow(GetParam(), "lora_rank: 2, frozen_precision: bfloat16");
  const Published<PretrainedSeq2Seq> wide(GetParam(), "lora_rank: 2");
  for (const auto& [part, group] : wide->groups()) {
    if (!group.frozen()) continue;
    EXPECT_EQ(narrow->parameters(part).weights().nbytes() * 2, group.weights().nbytes());
    group.weights().copy_(group.weights().to(at::kBFloat16));
  }
  const auto expected = train_once(wide);
  for (const Kernels kernels : {Kernels::fused, Kernels::aten}) {
    for (const auto& [name, found] : with_kernels(kernels, [&] { return train_once(narrow); }))
      EXPECT_TRUE(close_to(found, expected.at(name), 1e-4)) << name;
  }
}

TEST(Lora, BeginsAsThePublishedModelAndAloneLearns) {
  const Published<PretrainedSeq2Seq> adapted("flan", "lora_rank: 3, dropout: 0");
  const auto found = train_once(adapted);
  EXPECT_TRUE(found.at("loss").equal(
      train_once(Published<PretrainedSeq2Seq>("flan", "dropout: 0")).at("loss")));
  for (const auto& [name, gradient] : found)
    EXPECT_THAT(name, testing::MatchesRegex("loss|lora\\..*"));
  EXPECT_GT(found.at("lora.encoder.0.self_attention.in.up_2").abs().max().item<double>(), 0);
}

TEST(Lora, AddsItsScaledProductToTheWeights) {
  ParameterGroup group;
  const nn::AdaptedLinear linear({Scope(group), nn::Adapters{Scope(group, "lora"), 3, 0.5}}, 5, 4,
                                 2, nn::Bias::without);
  group.allocate_zeros();
  Random random(1);
  group.weights().copy_(random_tensor(group.weights().sizes(), random));
  const auto weights = [&](size_t i) { return group.parameters()[i].tensor; };
  const Tensor merged = weights(0).clone();
  for (const int64_t i : {0, 1})
    merged.narrow(0, 4 * i, 4).add_(weights(2 + i).mm(weights(1).narrow(0, 3 * i, 3)), 0.5);
  const Tensor x = random_tensor({7, 5}, random);
  EXPECT_TRUE(close_to(linear(x), x.mm(merged.t())));
}

TEST(FrozenLayers, GiveTheSameBitsFromTheCacheAsWithoutIt) {
  const Published<PretrainedSeq2Seq> cached("t5", "frozen_layers: 1");
  Batch one;
  one.add(two_pairs().src, 1, Tokens{kEndToken}, 1);
  train_once(cached, one);
  const auto expected =
      train_once(Published<PretrainedSeq2Seq>("t5", "frozen_layers: 1, cache_mb: 0"));
  for (int time = 0; time < 2; ++time) {
    for (const auto& [name, found] : train_once(cached))
      EXPECT_TRUE(found.equal(expected.at(name))) << name;
  }
  EXPECT_FALSE(expected.contains("encoder.0.feed_forward.in.weight"));
  EXPECT_TRUE(expected.contains("encoder.1.feed_forward.in.weight"));
}

TEST(StateCache, KeepsRoundedStatesFromEvaluation) {
  StateCache cache(100);
  PackedIds sentence;
  sentence.add(Tokens{5});
  const auto state = [&](float fresh) {
    return cache.states(sentence, [&](const PackedIds&) { return at::zeros({1, 1}).fill_(fresh); })
        .item<float>();
  };
  const auto state_in_training = [&](float fresh) {
    const MixedPrecision mixed;
    return state(fresh);
  };
  choose_precision(Precision::int16);
  EXPECT_EQ(state_in_training(1), 1);
  EXPECT_EQ(state(2), 2);
  EXPECT_EQ(state_in_training(3), 1);
  choose_precision(Precision::float32);
  EXPECT_EQ(state_in_training(4), 2);
}

TEST(StateCache, ComputesOnlyWhatItHasNoRoomForOrHasNotSeen) {
  StateCache cache(3 * sizeof(float));
  Tokens computed;
  const auto compute = [&](const PackedIds& sentences) {
    computed = sentences.ids;
    return at::tensor(sentences.ids, at::kInt).to(at::kFloat).unsqueeze(1);
  };
  PackedIds sentences;
  for (const Tokens& ids : {Tokens{4, 5}, Tokens{6, 7}, Tokens{8}}) sentences.add(ids);
  const Tensor first = cache.states(sentences, compute);
  EXPECT_TRUE(cache.states(sentences, compute).equal(first));
  EXPECT_THAT(computed, ElementsAre(6, 7));
}

}  // namespace xtrain::test
