// Operations on rows as wide as the vocabulary.

#include <ATen/core/Reduction.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <array>
#include <optional>

#include "xtrain/kernels/vocabulary_rows.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/products.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain::ops {
namespace {

// Enough rows for the products to run at full speed, few enough for the logits to stay in cache.
constexpr int64_t kLossChunkRows = 384;

Tensor reference_output_loss(const Tensor& logits, TokenSpan targets, double smoothing,
                             double agreement) {
  Tensor loss = at::cross_entropy_loss(logits, index_tensor(targets, logits), {},
                                       at::Reduction::Sum, -100, smoothing);
  if (agreement == 0) return loss;
  const std::vector<Tensor> passes = logits.log_softmax(1).view({-1, 2, logits.size(1)}).unbind(1);
  return loss.add(passes[0].exp().sub(passes[1].exp()).mul(passes[0].sub(passes[1])).sum(),
                  agreement);
}

// The two products with an output layer's weight, [words, dim]. A multilingual model's has a
// gigabyte, so a large one is packed a slab at a time, which stays in the cache.
class OutputProducts {
 public:
  OutputProducts(const Tensor& weight, MatmulPrecision precision, bool training)
      : weight_(weight.detach()), precision_(precision) {
    constexpr int64_t kMostNumbersPackedWhole = 1 << 25;
    if (weight.numel() > kMostNumbersPackedWhole && thread_settings().packed_weights == nullptr)
      return;
    forward_ = pack_weight(weight, precision);
    if (training) backward_.emplace(weight, precision);
  }

  void to_logits(const Tensor& hidden, const Tensor& logits) const {
    if (forward_) return forward_->multiply(hidden, logits);
    for (int64_t word = 0; word < weight_.size(0); word += kSlabWords) {
      PackedMatrix(slab_of(weight_, 0, word).t(), precision_)
          .multiply(hidden, slab_of(logits, 1, word));
    }
  }

  void from_logits(const Tensor& d_logits, const Tensor& d_hidden) const {
    if (backward_) return backward_->multiply(d_logits, d_hidden);
    for (int64_t word = 0; word < weight_.size(0); word += kSlabWords) {
      PackedMatrix(slab_of(weight_, 0, word), precision_)
          .multiply(slab_of(d_logits, 1, word), d_hidden, word == 0 ? Tensor() : d_hidden);
    }
  }

 private:
  static constexpr int64_t kSlabWords = 1024;

  static Tensor slab_of(const Tensor& x, int64_t axis, int64_t word) {
    return x.slice(axis, word, word + kSlabWords);
  }

  Tensor weight_;
  MatmulPrecision precision_;
  std::shared_ptr<const PackedMatrix> forward_;
  std::optional<PackedMatrix> backward_;
};

}  // namespace

Tensor output_loss(const Tensor& hidden, const Tensor& weight, const Tensor& any_bias,
                   TokenSpan targets, double smoothing, double agreement) {
  const Tensor bias = bias_or_zeros(any_bias, weight.size(0), hidden);
  const int64_t rows = hidden.size(0);
  const int64_t words = weight.size(0);
  TORCH_CHECK(rows > 0 && std::ssize(targets) == rows && bias.numel() == words,
              "output_loss: ", targets.size(), " targets, hidden ", hidden.sizes(), ", weight ",
              weight.sizes(), ", bias ", bias.sizes());
  for (const Token id : targets) {
    TORCH_CHECK(id >= 0 && id < words, "output_loss: id ", id, " in a vocabulary of ", words);
  }
  const int64_t passes = agreement > 0 ? 2 : 1;
  TORCH_CHECK(rows % passes == 0, "output_loss: ", rows, " rows are no pairs");
  if (!runs_fused(hidden))
    return reference_output_loss(at::linear(hidden, widened(weight), bias).to(at::kFloat), targets,
                                 smoothing, agreement);

  // A chunk's gradients are computed at once, while its logits are at hand; the backward pass
  // only scales them.
  const bool training = needs_gradient(std::array{hidden, weight, bias});
  const MatmulPrecision precision = current_matmul_precision();
  const OutputProducts products(weight, precision, training);
  const Tensor d_hidden = training ? new_rows(rows, hidden.size(1)) : Tensor();
  const Tensor d_weight =
      training && weight.requires_grad() ? new_rows(words, hidden.size(1)) : Tensor();
  const Tensor d_bias = at::zeros({words}, at::kFloat);
  const Tensor losses = at::empty({rows}, at::kFloat);
  const int64_t chunks = (rows + kLossChunkRows - 1) / kLossChunkRows;
  const int64_t chunk_rows = ((rows / passes) + chunks - 1) / chunks * passes;
  const Tensor scratch = new_rows(chunk_rows, words);
  for (int64_t begin = 0; begin < rows; begin += chunk_rows) {
    const int64_t count = std::min(chunk_rows, rows - begin);
    const Tensor inputs = hidden.detach().narrow(0, begin, count);
    const Tensor logits = scratch.narrow(0, 0, count);
    products.to_logits(inputs, logits);
    d_bias.add_(
        sum_over_blocks(count / passes, words, words, [&](kernels::Block block, float* sums) {
          float* own = losses.data_ptr<float>() + begin;
          if (!training) sums = nullptr;
          if (passes == 1) {
            kernels::cross_entropy(block, write_rows(logits), floats(bias), targets.data() + begin,
                                   static_cast<float>(smoothing), own, sums);
          } else {
            kernels::paired_cross_entropy(block, write_rows(logits), floats(bias),
                                          targets.data() + begin, static_cast<float>(smoothing),
                                          static_cast<float>(agreement), own, sums);
          }
        }));
    if (!training) continue;
    products.from_logits(logits, d_hidden.narrow(0, begin, count));
    if (!d_weight.defined()) continue;
    PackedMatrix(inputs, precision)
        .multiply(logits.t(), d_weight, begin == 0 ? Tensor() : d_weight);
  }
  return with_gradient(
      losses.sum(), {hidden, weight, bias}, [=](const Tensor& d_loss) -> std::vector<Tensor> {
        if (const auto scale = d_loss.item<float>(); scale != 1) {
          for (const Tensor& gradient : {d_hidden, d_weight, d_bias}) {
            if (gradient.defined()) gradient.mul_(scale);
          }
        }
        return {d_hidden, pass_gradient(weight, d_weight), pass_gradient(bias, d_bias)};
      });
}

Tensor target_log_probs(const Tensor& hidden, const Tensor& weight, const Tensor& bias,
                        TokenSpan targets) {
  return at::cross_entropy_loss(linear(hidden, weight, bias).to(at::kFloat),
                                index_tensor(targets, hidden), {}, at::Reduction::None)
      .neg();
}

Tensor log_probs(const Tensor& hidden, const Tensor& weight, const Tensor& bias) {
  Tensor scores = linear(hidden, weight, bias);
  if (!runs_fused(scores) || scores.requires_grad()) return scores.log_softmax(1);
  for_each_block(scores.size(0), scores.size(1),
                 [&](kernels::Block block) { kernels::log_softmax(block, write_rows(scores)); });
  return scores;
}

TopK top_k(const Tensor& x, int64_t k) {
  TORCH_CHECK(k >= 1 && k <= x.size(1), "top_k: k is ", k, " for sizes ", x.sizes());
  if (!runs_fused(x)) {
    const auto [values, columns] = x.topk(k, 1);
    return {to_host(values), columns.cpu().contiguous()};
  }
  TopK best{new_rows(x.size(0), k), at::empty({x.size(0), k}, at::kLong)};
  for_each_block(x.size(0), x.size(1), [&](kernels::Block block) {
    for (size_t row = block.begin; row < block.end; ++row) {
      kernels::top_k(read_rows(x)[row], block.width, k, write_rows(best.values)[row],
                     best.columns.data_ptr<int64_t>() + (row * k));
    }
  });
  return best;
}

}  // namespace xtrain::ops
