// Operations on rows as wide as the vocabulary.

#include <ATen/core/Reduction.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/mm.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <array>

#include "xtrain/kernels/vocabulary_rows.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"

namespace xtrain::ops {
namespace {

// Enough rows for the products to run at full speed, few enough for the logits to stay in cache.
constexpr int64_t kLossChunkRows = 512;

}  // namespace

Tensor output_loss(const Tensor& hidden, const Tensor& weight, const Tensor& bias,
                   TokenSpan targets, double smoothing) {
  const int64_t rows = hidden.size(0);
  const int64_t words = weight.size(0);
  TORCH_CHECK(rows > 0 && std::ssize(targets) == rows && bias.numel() == words,
              "output_loss: ", targets.size(), " targets, hidden ", hidden.sizes(), ", weight ",
              weight.sizes(), ", bias ", bias.sizes());
  for (const Token id : targets) {
    TORCH_CHECK(id >= 0 && id < words, "output_loss: id ", id, " in a vocabulary of ", words);
  }
  if (!runs_fused(hidden)) {
    return at::cross_entropy_loss(at::linear(hidden, weight, bias), index_tensor(targets, hidden),
                                  {}, at::Reduction::Sum, -100, smoothing);
  }

  // A chunk's gradients are computed at once, while its logits are at hand; the backward pass
  // only scales them.
  const bool training = needs_gradient(std::array{hidden, weight, bias});
  const Tensor table = weight.detach();
  const Tensor d_hidden = training ? new_rows(rows, hidden.size(1)) : Tensor();
  const Tensor d_weight = training ? new_rows(words, hidden.size(1)) : Tensor();
  const Tensor d_bias = at::zeros({words}, at::kFloat);
  const Tensor losses = at::empty({rows}, at::kFloat);
  const int64_t chunks = (rows + kLossChunkRows - 1) / kLossChunkRows;
  const int64_t chunk_rows = (rows + chunks - 1) / chunks;
  const Tensor scratch = new_rows(chunk_rows, words);
  for (int64_t begin = 0; begin < rows; begin += chunk_rows) {
    const int64_t count = std::min(chunk_rows, rows - begin);
    const Tensor inputs = hidden.detach().narrow(0, begin, count);
    Tensor logits = scratch.narrow(0, 0, count);
    at::mm_out(logits, inputs, table.t());
    d_bias.add_(sum_over_blocks(count, words, words, [&](kernels::Block block, float* sums) {
      kernels::cross_entropy(block, write_rows(logits), floats(bias), targets.data() + begin,
                             static_cast<float>(smoothing), losses.data_ptr<float>() + begin,
                             training ? sums : nullptr);
    }));
    if (!training) continue;
    Tensor d_inputs = d_hidden.narrow(0, begin, count);
    at::mm_out(d_inputs, logits, table);
    d_weight.addmm_(logits.t(), inputs, /*beta=*/begin == 0 ? 0 : 1);
  }
  return with_gradient(
      losses.sum(), {hidden, weight, bias}, [=](const Tensor& d_loss) -> std::vector<Tensor> {
        if (const auto scale = d_loss.item<float>(); scale != 1) {
          for (const Tensor& gradient : {d_hidden, d_weight, d_bias}) gradient.mul_(scale);
        }
        return {d_hidden, pass_gradient(weight, d_weight), pass_gradient(bias, d_bias)};
      });
}

Tensor target_log_probs(const Tensor& hidden, const Tensor& weight, const Tensor& bias,
                        TokenSpan targets) {
  return at::cross_entropy_loss(linear(hidden, weight, bias), index_tensor(targets, hidden), {},
                                at::Reduction::None)
      .neg();
}

TopK top_k(const Tensor& x, int64_t k) {
  TORCH_CHECK(k >= 1 && k <= x.size(1), "top_k: k is ", k, " for sizes ", x.sizes());
  if (!runs_fused(x)) {
    const auto [values, columns] = x.topk(k, 1);
    return {values.cpu(), columns.cpu()};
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
