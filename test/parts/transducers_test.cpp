#include "xtrain/parts/transducers.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/layer_norm.h>

#include "test/parts/part_bench.h"
#include "xtrain/parts/transforms.h"

namespace xtrain::test {
namespace {

Sequence transduce(const std::shared_ptr<SeqTransducer>& transducer) {
  Pass pass = Pass::evaluation();
  return transducer->transduce(two_sentences(4), pass);
}

Sequence transduce(const std::string& yaml) { return transduce(part<SeqTransducer>(yaml)); }

}  // namespace

TEST(Sequence, FoldsAndThinsEachSentenceApart) {
  const Sequence input = two_sentences(1);
  const Tensor x = input.values.flatten();
  const Tensor zero = x.new_zeros({1});
  EXPECT_TRUE(input.folded(2).values.equal(
      at::cat({x.narrow(0, 0, 5), zero, x.narrow(0, 5, 2)}).view({4, 2})));
  EXPECT_TRUE(input.thinned(3).values.flatten().equal(
      at::cat({x.narrow(0, 0, 1), x.narrow(0, 3, 1), x.narrow(0, 5, 1)})));
  EXPECT_EQ(input.thinned(3).rows.length(0), 2);
}

TEST(BiLSTM, EndsWithTheLastForwardAndTheFirstBackwardState) {
  const Sequence output =
      transduce("!BiLSTMSeqTransducer {layers: 2, input_dim: 4, hidden_dim: 6}");
  ASSERT_EQ(output.finals.size(), 2);
  EXPECT_TRUE(output.finals[1].h[0].equal(
      at::cat({output.values[4].narrow(0, 0, 3), output.values[0].narrow(0, 3, 3)})));
  EXPECT_THAT(error_of([] { transduce("!BiLSTMSeqTransducer {input_dim: 4, hidden_dim: 5}"); }),
              HasSubstr("must be even"));
  EXPECT_THAT(error_of([] { transduce("!BiLSTMSeqTransducer {input_dim: 9, hidden_dim: 6}"); }),
              HasSubstr("input_dim is 9, but what it is given is 4 wide"));
}

TEST(BiLSTM, UsesGivenLayers) {
  const Sequence output = transduce(R"(!BiLSTMSeqTransducer
      forward_layers: [!UniLSTMSeqTransducer {input_dim: 4, hidden_dim: 3}]
      backward_layers: [!Ref forward_layers.0])");
  EXPECT_EQ(output.values.size(1), 6);
}

TEST(PyramidalLSTM, ShortensBetweenLayers) {
  for (const char* method : {"concat", "skip"}) {
    const Sequence output =
        transduce(fmt::format("!PyramidalLSTMSeqTransducer {{layers: 3, input_dim: 4, hidden_dim: "
                              "6, reduce_factor: [1, 2], downsampling_method: {}}}",
                              method));
    EXPECT_EQ(output.rows.length(0), 3);
    EXPECT_EQ(output.rows.length(1), 1);
    EXPECT_EQ(output.finals.size(), 3);
  }
}

TEST(Residual, AddsItsChildAndNormalises) {
  const Sequence output = transduce(
      "!ResidualSeqTransducer {input_dim: 4, layer_norm: true, child: !IdentitySeqTransducer {}}");
  EXPECT_TRUE(close_to(output.values, at::layer_norm(two_sentences(4).values.mul(2), {4})));
}

TEST(Positional, RefusesPositionsPastItsTable) {
  const auto positional =
      part<SeqTransducer>("!PositionalSeqTransducer {input_dim: 4, max_pos: 5, op: concat}");
  const Tensor table = weights_of(positional, "weight");
  const Sequence output = transduce(positional);
  for (const auto& [row, position] : {std::pair(1, 1), std::pair(4, 4), std::pair(5, 0)}) {
    EXPECT_TRUE(output.values[row].narrow(0, 4, 4).equal(table[position]));
  }
  EXPECT_TRUE(output.finals.at(0).c[1].equal(output.values[6]));
  EXPECT_THAT(error_of([] { transduce("!PositionalSeqTransducer {input_dim: 4, max_pos: 4}"); }),
              HasSubstr("max_pos is 4, but a sentence needs 5 positions"));
}

TEST(Modular, TakesAsManyRowsAsItsPositionsAllowAfterShortening) {
  EXPECT_EQ(part<SeqTransducer>(R"(!ModularSeqTransducer
      modules:
      - !TransformSeqTransducer {downsample_by: 3, transform: !Linear {input_dim: 12, output_dim: 4}}
      - !PyramidalLSTMSeqTransducer {layers: 3, input_dim: 4, hidden_dim: 4}
      - !ResidualSeqTransducer {input_dim: 4, child: !PositionalSeqTransducer {input_dim: 4, max_pos: 5}})")
                ->longest_input(1000),
            3 * 2 * 2 * 5);
}

TEST(Modular, KeepsTheFinalStatesOfAllItsModules) {
  const Sequence output = transduce(R"(!ModularSeqTransducer
      modules:
      - !CudnnLSTMSeqTransducer {layers: 2, input_dim: 4, hidden_dim: 6}
      - !MultiHeadAttentionSeqTransducer {input_dim: 6, num_heads: 2}
      - !TransformSeqTransducer {downsample_by: 2, transform: !Linear {input_dim: 12, output_dim: 3}})");
  EXPECT_EQ(output.finals.size(), 4);
  EXPECT_THAT(output.values.sizes(), ElementsAre(4, 3));
}

TEST(Transforms, GiveHandWorkedValues) {
  const auto value = [](const std::string& tag, const std::string& more) {
    return part<Transform>(tag + " {output_dim: 1, param_init: !ConstInitializer {c: -1}, " +
                           "bias_init: !ConstInitializer {c: 0.5}, " + more + "}")
        ->apply(two_sentences(1).values.new_ones({1, 2}))
        .item<double>();
  };
  EXPECT_EQ(value("!Linear", "input_dim: 2"), -1.5);
  EXPECT_EQ(value("!Linear", "input_dim: 2, bias: false"), -2);
  EXPECT_NEAR(value("!AuxNonLinear", "input_dim: 1, aux_input_dim: 1"), std::tanh(-1.5), 1e-6);
  EXPECT_NEAR(value("!MLP", "input_dim: 2, hidden_dim: 3"), 0.5 - (3 * std::tanh(-1.5)), 1e-6);
  for (const auto& [activation, expected] : std::map<std::string, double>{{"rectify", 0},
                                                                          {"sigmoid", 0.182426},
                                                                          {"elu", -0.776870},
                                                                          {"selu", -1.365814},
                                                                          {"asinh", -1.194763},
                                                                          {"identity", -1.5}}) {
    EXPECT_NEAR(value("!NonLinear", "input_dim: 2, activation: " + activation), expected, 1e-5)
        << activation;
  }
}

TEST(Initializers, HaveTheirMeansAndDeviations) {
  for (const auto& [initializer, mean, deviation] :
       std::vector<std::tuple<std::string, double, double>>{
           {"!GlorotInitializer {gain: 2}", 0, 2 * std::sqrt(2.0 / 400)},
           {"!LeCunUniformInitializer {}", 0, 0.1},
           {"!UniformInitializer {scale: 0.3}", 0, 0.3 / std::sqrt(3)},
           {"!NormalInitializer {mean: 1, var: 0.04}", 1, 0.2}}) {
    const Tensor weights = weights_of(
        part<Transform>("!Linear {input_dim: 100, output_dim: 300, param_init: " + initializer +
                        "}"),
        "0.weight");
    EXPECT_NEAR(weights.mean().item<double>(), mean, 0.005) << initializer;
    EXPECT_NEAR(weights.std().item<double>(), deviation, 0.003) << initializer;
  }
}

}  // namespace xtrain::test
