#pragma once

#include <span>
#include <vector>

#include <ATen/core/Tensor.h>
#include "xtrain/nn/ops.h"

namespace xtrain::ops {

// The layout, masking and scoring of one attention call.
struct AttentionPattern {
  Packing query_rows;
  Packing kv_rows;
  int64_t heads;
  bool causal;
  Dropout dropout;
  Scoring scoring{};
};

// Maps each cell of a padded [sentences, longest] grid to its packed row. `real` is false on
// padding.
struct Padding {
  Padding(const Packing& packing, const Tensor& like);

  // [rows, heads * dim] -> [sentences, heads, longest, dim]
  Tensor split_heads(const Tensor& x, int64_t heads) const;

  Tensor rows;
  Tensor real;
};

// The reference implementations of attention, which pad to [sentences, heads, longest, head_dim]. A
// row of `kv` is [key, value].
Tensor reference_attention(const Tensor& queries, const Tensor& kv,
                           const AttentionPattern& pattern);
Tensor reference_cached_attention(const Tensor& queries, const Tensor& cache,
                                  std::span<const std::vector<int32_t>> visible, int64_t heads,
                                  const Scoring& scoring = {});

}  // namespace xtrain::ops
