#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <span>
#include <vector>

#include <optional>
#include "xtrain/kernels/activation.h"
#include "xtrain/kernels/layer_norm.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"
#include "xtrain/text/token.h"

// Differentiable operations on packed [rows, dim] tensors. Each runs a fused kernel or its ATen
// reference implementation (see runtime.h), and the caller does not know which. The fused ones add
// a parameter's gradient straight into its flat buffer. Any bias may be undefined, and
// a frozen weight may be of bfloat16.
namespace xtrain::ops {

// x weight^T + bias
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& any_bias = {});

Tensor layer_norm(const Tensor& x, const Tensor& any_gain, const Tensor& any_bias,
                  kernels::Norm norm = {});

Tensor drop(const Tensor& x, const Dropout& dropout);

Tensor gather_rows(const Tensor& x, std::span<const int32_t> rows);

// Each row of `matrices` is a matrix, row after row, to be multiplied by that row of `vectors`:
// [rows, n * dim], [rows, dim] -> [rows, n].
Tensor row_products(const Tensor& matrices, const Tensor& vectors);
// [rows] -> [sentences]
Tensor sum_by_sentence(const Tensor& x, const Packing& rows);

// Samples from the standard normal distribution.
Tensor gaussian(at::IntArrayRef sizes, Random random);

// dropout(activation(x + bias))
Tensor activate(const Tensor& x, const Tensor& any_bias, Activation activation,
                const Dropout& dropout);

// x + dropout(branch + bias)
Tensor residual(const Tensor& x, const Tensor& branch, const Tensor& any_bias,
                const Dropout& dropout);

// table[ids]
Tensor look_up(const Tensor& table, TokenSpan ids);

// dropout(sqrt(dim) * table[ids]), with sinusoids of the rows' positions added first if asked.
Tensor embed(const Tensor& table, TokenSpan ids, const Packing& rows, bool add_sinusoids,
             const Dropout& dropout);

// The usual base of sinusoids, whose wavelengths run from 2π to 2π times it.
constexpr double kSinusoidBase = 10'000;

// Rotary positions (Su et al., 2021) on the first `heads` blocks of `head_dim` columns.
Tensor rotate(const Tensor& x, const Packing& rows, int64_t heads, int64_t head_dim,
              double base = kSinusoidBase);

// How a query and a key make a score.
struct Scoring {
  std::optional<float> scale{};  // Multiplies their dot product; 1 / sqrt(head dim) by default.
  // If defined, [heads, 2 * reach + 1]: what is added for a key that stands from `reach` places
  // before its query to as many after it. No sentence may be longer than reach + 1.
  Tensor by_distance{};
};

// Scaled dot-product attention within each sentence. A row of `qkv` is [query, key, value].
Tensor self_attention(const Tensor& qkv, const Packing& rows, int64_t heads, bool causal,
                      const Dropout& dropout, const Scoring& scoring = {});

// From each sentence's queries to the same sentence's rows of `kv`, which are [key, value].
Tensor cross_attention(const Tensor& queries, const Packing& query_rows, const Tensor& kv,
                       const Packing& kv_rows, int64_t heads, const Dropout& dropout,
                       std::optional<float> scale = {});

// For decoding, without gradients: query i attends to the rows `visible[i]` of `cache`, which are
// [key, value]. Hypotheses share rows, so reordering a beam moves indices and not the cache.
// For distances, the query stands at the last of its rows.
Tensor cached_attention(const Tensor& queries, const Tensor& cache,
                        std::span<const std::vector<int32_t>> visible, int64_t heads,
                        const Scoring& scoring = {});

// The output layer and its label-smoothed cross-entropy, summed over rows. The fused version works
// through the rows in chunks and never holds all the logits.
//
// With an `agreement` (R-Drop), rows 2i and 2i + 1 are two passes over one target, and agreement *
// (KL(p || q) + KL(q || p)) is added.
Tensor output_loss(const Tensor& hidden, const Tensor& weight, const Tensor& any_bias,
                   TokenSpan targets, double smoothing, double agreement = 0);

// [rows]: the log-probability of each row's target, without smoothing.
Tensor target_log_probs(const Tensor& hidden, const Tensor& weight, const Tensor& bias,
                        TokenSpan targets);

// [rows, words]: the output layer and its log-softmax.
Tensor log_probs(const Tensor& hidden, const Tensor& weight, const Tensor& bias);

struct TopK {
  Tensor values;   // [rows, k], largest first
  Tensor columns;  // int64
};
TopK top_k(const Tensor& x, int64_t k);

// [at least `count` positions, dim]: sines in the first half of a row, cosines in the second.
Tensor sinusoids(int64_t count, int64_t dim, c10::Device device = c10::kCPU,
                 double base = kSinusoidBase);

}  // namespace xtrain::ops
