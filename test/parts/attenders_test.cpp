#include "xtrain/parts/attenders.h"

#include "test/parts/part_bench.h"
#include "xtrain/parts/bridges.h"

namespace xtrain::test {
namespace {

// Checks attention over the second sentence against scores made from its two rows and the state.
void expect_scores(const std::shared_ptr<Attender>& attender,
                   const std::function<Tensor(const Tensor& rows, const Tensor& state)>& score) {
  const Sequence source = two_sentences(4);
  const Tensor state = source.values[0];
  const Tensor rows = source.values.narrow(0, 5, 2);
  const Tensor weights = score(rows, state).softmax(0);
  const ops::AttentionStep attention_step = attender->start(source)(state.unsqueeze(0), Tokens{1});
  EXPECT_TRUE(close_to(attention_step.weights[0].narrow(0, 0, 2), weights));
  EXPECT_TRUE(close_to(attention_step.context[0], weights.matmul(rows)));
}

}  // namespace

TEST(Attenders, FollowTheirFormulas) {
  const auto mlp = part<Attender>(
      "!MlpAttender {input_dim: 4, state_dim: 4, hidden_dim: 3, bias_init: !UniformInitializer "
      "{scale: 1}}");
  expect_scores(mlp, [&](const Tensor& rows, const Tensor& state) {
    return rows.matmul(weights_of(mlp, "source.weight").t())
        .add(weights_of(mlp, "source.bias"))
        .add(weights_of(mlp, "state.weight").matmul(state))
        .tanh()
        .matmul(weights_of(mlp, "readout"));
  });
  const auto bilinear = part<Attender>("!BilinearAttender {input_dim: 4, state_dim: 4}");
  expect_scores(bilinear, [&](const Tensor& rows, const Tensor& state) {
    return state.matmul(weights_of(bilinear, "weight")).matmul(rows.t());
  });
  expect_scores(part<Attender>("!DotAttender {}"),
                [](const Tensor& rows, const Tensor& state) { return rows.matmul(state).div(2); });
  expect_scores(part<Attender>("!DotAttender {scale: false}"),
                [](const Tensor& rows, const Tensor& state) { return rows.matmul(state); });
}

TEST(Bridges, StartFromTheTopStatesOrFromZeros) {
  Sequence source = two_sentences(4);
  const std::vector<Tensor> rows = source.values.split(2);
  source.finals = {{rows[0], rows[0]}, {rows[1], rows[2]}};
  const auto first = [&](const std::string& yaml) {
    return part<Bridge>(yaml)->first_states(source).at(0);
  };

  EXPECT_TRUE(first("!CopyBridge {dec_dim: 4}").c.equal(rows[2]));
  EXPECT_TRUE(first("!NoBridge {dec_dim: 3}").h.equal(rows[0].new_zeros({2, 3})));
  const FinalState linear =
      first("!LinearBridge {enc_dim: 4, dec_dim: 1, param_init: !ConstInitializer {c: 1}}");
  EXPECT_TRUE(close_to(linear.c, rows[1].sum(1, true)));
  EXPECT_TRUE(close_to(linear.h, linear.c.tanh()));
  EXPECT_THAT(error_of([&] { first("!CopyBridge {dec_dim: 4, dec_layers: 3}"); }),
              HasSubstr("the encoder has 2"));
  EXPECT_THAT(error_of([&] { first("!CopyBridge {dec_dim: 5}"); }), HasSubstr("dec_dim is 5"));
}

}  // namespace xtrain::test
