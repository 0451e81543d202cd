#include "xtrain/nn/attention_reference.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <limits>

#include "xtrain/nn/op_support.h"

namespace xtrain::ops {

Padding::Padding(const Packing& packing, const Tensor& like) {
  std::vector<int32_t> places(packing.sentences() * packing.longest(), -1);
  for (int64_t sentence = 0; sentence < packing.sentences(); ++sentence) {
    for (int64_t i = 0; i < packing.length(sentence); ++i) {
      places[(sentence * packing.longest()) + i] =
          static_cast<int32_t>(packing.offset(sentence) + i);
    }
  }
  const Tensor grid = index_tensor(places, like).view({packing.sentences(), -1});
  rows = grid.clamp_min(0);
  real = grid.ge(0);
}

Tensor Padding::split_heads(const Tensor& x, int64_t heads) const {
  return x.index_select(0, rows.flatten())
      .view({rows.size(0), rows.size(1), heads, -1})
      .transpose(1, 2);
}

namespace {

// [sentences, heads, longest, dim] -> [rows, heads * dim]
Tensor join_heads(const Tensor& x, const Packing& packing) {
  std::vector<int32_t> places;
  for (int64_t sentence = 0; sentence < packing.sentences(); ++sentence) {
    for (int64_t i = 0; i < packing.length(sentence); ++i) {
      places.push_back(static_cast<int32_t>((sentence * packing.longest()) + i));
    }
  }
  return x.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, index_tensor(places, x));
}

// The fused kernel's dropout mask, as [query rows, heads * longest key].
Tensor attention_dropout_factors(const AttentionPattern& pattern) {
  std::vector<Tensor> heads;
  heads.reserve(pattern.heads);
  for (uint32_t head = 0; head < pattern.heads; ++head) {
    heads.push_back(dropout_factors(pattern.dropout.mask().for_head(head),
                                    pattern.query_rows.rows(), pattern.kv_rows.longest()));
  }
  return at::stack(heads, 1).flatten(1);
}

// Relative position scores, [sentences, heads, longest query, longest key]. A sentence's last query
// has the position of its last key.
Tensor distance_scores(const AttentionPattern& pattern) {
  const Tensor& table = pattern.scoring.by_distance;
  const auto places = [&](const Packing& rows) {
    return at::arange(rows.longest(), table.options().dtype(at::kLong));
  };
  std::vector<int32_t> first_queries;
  for (int64_t i = 0; i < pattern.query_rows.sentences(); ++i) {
    first_queries.push_back(
        static_cast<int32_t>(pattern.kv_rows.length(i) - pattern.query_rows.length(i)));
  }
  const Tensor queries =
      index_tensor(first_queries, table).view({-1, 1}).add(places(pattern.query_rows));
  const Tensor columns = places(pattern.kv_rows).sub(queries.unsqueeze(2)).add(table.size(1) / 2);
  return table.index_select(1, columns.flatten().clamp(0, table.size(1) - 1))
      .unflatten(1, columns.sizes())
      .transpose(0, 1);
}

}  // namespace

Tensor reference_attention(const Tensor& queries, const Tensor& kv,
                           const AttentionPattern& pattern) {
  constexpr float kHidden = -std::numeric_limits<float>::infinity();
  const Padding query_padding(pattern.query_rows, queries);
  const Padding kv_padding(pattern.kv_rows, queries);
  const Tensor q = query_padding.split_heads(queries, pattern.heads);
  const std::vector<Tensor> k_and_v = kv_padding.split_heads(kv, 2 * pattern.heads).chunk(2, 1);
  const double scale = pattern.scoring.scale ? *pattern.scoring.scale : 1 / std::sqrt(q.size(3));
  const double rate = pattern.dropout.rate();
  const bool is_native = rate == 0 || !queries.is_cpu();
  // Avoid a mask if possible, since it rules out FlashAttention. Causal attention needs none for
  // padding, which comes last.
  const bool needs_mask = pattern.scoring.by_distance.defined() ||
                          (!pattern.causal && kv_padding.real.numel() > pattern.kv_rows.rows());
  if (is_native && !needs_mask) {
    return join_heads(at::scaled_dot_product_attention(q, k_and_v[0], k_and_v[1], {}, rate,
                                                       pattern.causal, scale),
                      pattern.query_rows);
  }

  Tensor visible = kv_padding.real.view({q.size(0), 1, 1, -1});
  if (pattern.causal) visible = visible.expand({-1, 1, q.size(2), -1}).tril();
  const Tensor bias = pattern.scoring.by_distance.defined()
                          ? distance_scores(pattern).masked_fill(visible.logical_not(), kHidden)
                          : Tensor();
  if (is_native) {
    return join_heads(
        at::scaled_dot_product_attention(q, k_and_v[0], k_and_v[1], bias.defined() ? bias : visible,
                                         rate, false, scale),
        pattern.query_rows);
  }
  const Tensor scores = q.matmul(k_and_v[0].transpose(2, 3)).mul(scale);
  const Tensor weights =
      (bias.defined() ? scores.add(bias) : scores.masked_fill(visible.logical_not(), kHidden))
          .softmax(3);
  const Tensor factors =
      query_padding.split_heads(attention_dropout_factors(pattern), pattern.heads);
  return join_heads(weights.mul(factors).matmul(k_and_v[1]), pattern.query_rows);
}

Tensor reference_cached_attention(const Tensor& queries, const Tensor& cache,
                                  std::span<const std::vector<int32_t>> visible, int64_t heads,
                                  const Scoring& scoring) {
  std::vector<int32_t> rows;
  std::vector<int64_t> offsets{0};
  for (const std::vector<int32_t>& own : visible) {
    rows.insert(rows.end(), own.begin(), own.end());
    offsets.push_back(std::ssize(rows));
  }
  return reference_attention(
      queries, cache.index_select(0, index_tensor(rows, cache)),
      {Packing::at_position(queries.size(0), 0), Packing(offsets), heads, false, {}, scoring});
}

}  // namespace xtrain::ops
