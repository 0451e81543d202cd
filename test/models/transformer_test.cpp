#include "xtrain/models/transformer.h"

#include <c10/core/GradMode.h>

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "xtrain/experiment/experiment.h"

namespace xtrain::test {
namespace {

std::shared_ptr<Transformer> transformer(const std::string& arguments) {
  static const Registry kRegistry = builtin_registry();
  return std::dynamic_pointer_cast<Transformer>(build<Model>(
      "!Transformer {src_reader: !PlainTextReader {vocab_size: 11}, trg_reader: !Ref src_reader, "
      "dim: 8, heads: 2, layers: 2, label_smoothing: 0, " +
          arguments + "}",
      kRegistry));
}

Batch three_pairs() {
  Batch batch;
  batch.add(Tokens{2, 3, 4, 5, 1}, Tokens{6, 7, 1}, 0);
  batch.add(Tokens{9, 1}, Tokens{2, 2, 8, 10, 3, 1}, 1);
  batch.add(Tokens{5, 5, 1}, Tokens{4, 1}, 2);
  return batch;
}

Tensor training_loss(const Transformer& model, const Batch& batch) {
  Pass pass = Pass::training(Random(1));
  return model.negative_log_likelihood(batch, pass);
}

class EveryTransformer : public testing::TestWithParam<std::string> {};

}  // namespace

INSTANTIATE_TEST_SUITE_P(
    , EveryTransformer,
    testing::Values("attention_dropout: 0.2", "norm: post, activation: gelu, tie_embeddings: false",
                    "positions: rotary, activation: swiglu, encoder_layers: 1, decoder_layers: 3"));

TEST_P(EveryTransformer, HasTheSameLossAndGradientsOnBothPaths) {
  const auto run = [&] {
    const auto model = transformer(GetParam());
    model->parameters().start_training();
    const Tensor loss = training_loss(*model, three_pairs());
    loss.backward();
    return std::pair(loss.detach(), model->parameters().gradients());
  };
  const auto [loss, gradients] = with_kernels(Kernels::fused, run);
  const auto [twin_loss, twin_gradients] = with_kernels(Kernels::aten, run);
  EXPECT_TRUE(close_to(loss, twin_loss));
  EXPECT_TRUE(close_to(gradients, twin_gradients, 1e-4));
}

TEST_P(EveryTransformer, GivesASentenceTheSameLossInAnyBatchWithDropoutOn) {
  const auto model = transformer(GetParam());
  const Batch batch = three_pairs();
  double apart = 0;
  for (size_t i = 0; i < batch.size(); ++i) {
    Batch alone;
    alone.add(batch.src[i], batch.trg[i], i);
    apart += training_loss(*model, alone).item<double>();
  }
  EXPECT_NEAR(training_loss(*model, batch).item<double>(), apart, 1e-4);
}

TEST_P(EveryTransformer, DecodesStepByStepAsItTrains) {
  const c10::NoGradGuard no_grad;
  const auto model = transformer(GetParam());
  const Batch batch = three_pairs();
  const std::unique_ptr<Decoding> decoding = model->start(batch.src);
  std::vector<size_t> sentences{0, 1, 2};  // By row.
  double loss = 0;
  for (size_t position = 0; !sentences.empty(); ++position) {
    Tokens last;
    for (const size_t i : sentences)
      last.push_back(position > 0 ? batch.trg[i][position - 1] : kStartToken);
    const Tensor log_probs = decoding->step(last);
    std::vector<int32_t> parents;
    std::vector<size_t> unfinished;
    for (auto row = static_cast<int32_t>(sentences.size()); row-- > 0;) {  // Reverses the rows.
      const Token next = batch.trg[sentences[row]][position];
      loss -= log_probs[row][next].item<double>();
      if (next == kEndToken) continue;
      parents.push_back(row);
      unfinished.push_back(sentences[row]);
    }
    decoding->reorder(parents);
    sentences = unfinished;
  }
  Pass pass = Pass::evaluation();
  EXPECT_NEAR(loss, model->negative_log_likelihood(batch, pass).item<double>(), 1e-4);
}

TEST(Transformer, CountsItsWeights) {
  // Attention has 4 × 72 + 16 weights, the feed-forward layer 288 + 264 + 16, a last norm 16.
  constexpr int kLayers = (2 * (304 + 568)) + (2 * (304 + 304 + 568)) + (2 * 16);
  EXPECT_EQ(transformer("")->parameters().count_weights(), kLayers + 88 + 11);
  EXPECT_EQ(transformer("tie_embeddings: false")->parameters().count_weights(),
            kLayers + (3 * 88) + 11);
}

}  // namespace xtrain::test
