#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "xtrain/kernels/attention.h"
#include "xtrain/nn/attention_reference.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"

namespace xtrain::ops {
namespace {

// With more keys than this, the attention weights are recomputed in the backward pass, so that
// memory grows with a sentence's length and not with its square.
constexpr int64_t kMostKeysWithKeptWeights = 256;

// Views the relative position scores with one row for each head, and index 0 at distance 0.
kernels::ConstRows centred_rows(const Tensor& by_distance) {
  return by_distance.defined() ? read_rows(by_distance).from(0, by_distance.size(1) / 2)
                               : kernels::ConstRows{};
}

// Attention computed directly on packed rows. Each parallel job takes one sentence.
class FusedAttention {
 public:
  FusedAttention(const Tensor& queries, const Tensor& kv, AttentionPattern pattern)
      : queries_(queries), kv_(kv), pattern_(std::move(pattern)), width_(queries.size(1)) {
    for (int64_t sentence = 0; sentence < pattern_.query_rows.sentences(); ++sentence) {
      starts_.push_back(starts_.back() + (pattern_.heads * weights_per_head(sentence)));
    }
    weights_ = at::empty({starts_.back()}, at::kFloat);
  }

  Tensor forward() const {
    Tensor out = new_rows(queries_.size(0), width_);
    const kernels::Rows rows = write_rows(out);
    for_each_head([&](const kernels::Head& head, const Place& at) {
      kernels::attend(head, rows.from(at.query_row, at.column), at.weights);
    });
    return out;
  }

  // Returns the gradient of the scores by distance, if they need one.
  Tensor backward(const Tensor& d_out, const Tensor& d_queries, const Tensor& d_kv) const {
    const Tensor& table = pattern_.scoring.by_distance;
    // Each job adds into its own table, so that the sum is deterministic.
    const Tensor d_tables =
        table.defined() && table.requires_grad()
            ? at::zeros({pattern_.query_rows.sentences() * pattern_.heads, table.size(1)},
                        at::kFloat)
            : Tensor();
    const kernels::ConstRows upstream = read_rows(d_out);
    const kernels::Rows queries = write_rows(d_queries);
    const kernels::Rows kv = write_rows(d_kv);
    for_each_head([&](const kernels::Head& head, const Place& at) {
      kernels::attend_backward(
          head, at.weights, upstream.from(at.query_row, at.column),
          {queries.from(at.query_row, at.column), kv.from(at.kv_row, at.column),
           kv.from(at.kv_row, width_ + at.column),
           d_tables.defined() ? write_rows(d_tables)[at.number] + (table.size(1) / 2) : nullptr});
    });
    return d_tables.defined() ? d_tables.view({-1, pattern_.heads, table.size(1)}).sum(0)
                              : Tensor();
  }

 private:
  struct Place {
    int64_t query_row;
    int64_t kv_row;
    int64_t column;
    float* weights;  // Null if they are not kept.
    int64_t number;  // Its index among all heads of all sentences.
  };

  int64_t weights_per_head(int64_t sentence) const {
    if (pattern_.kv_rows.length(sentence) > kMostKeysWithKeptWeights) return 0;
    const size_t stride = kernels::weight_stride(pattern_.kv_rows.length(sentence));
    return pattern_.query_rows.length(sentence) * static_cast<int64_t>(stride);
  }

  template <class Work>
  void for_each_head(const Work& work) const {
    const kernels::ConstRows queries = read_rows(queries_);
    const kernels::ConstRows kv = read_rows(kv_);
    const kernels::ConstRows by_distance = centred_rows(pattern_.scoring.by_distance);
    auto* weights = weights_.data_ptr<float>();
    const int64_t dim = width_ / pattern_.heads;
    for_each_job(pattern_.query_rows.sentences(), [&](int64_t sentence) {
      const int64_t kept = weights_per_head(sentence);
      for (int64_t head = 0; head < pattern_.heads; ++head) {
        const Place at{pattern_.query_rows.offset(sentence), pattern_.kv_rows.offset(sentence),
                       head * dim, kept > 0 ? weights + starts_[sentence] + (head * kept) : nullptr,
                       (sentence * pattern_.heads) + head};
        work({queries.from(at.query_row, at.column), kv.from(at.kv_row, at.column),
              kv.from(at.kv_row, width_ + at.column),
              static_cast<size_t>(pattern_.query_rows.length(sentence)),
              static_cast<size_t>(pattern_.kv_rows.length(sentence)), static_cast<size_t>(dim),
              pattern_.causal, pattern_.dropout.mask().for_head(head).from_row(at.query_row),
              pattern_.scoring.scale, by_distance[head]},
             at);
      }
    });
  }

  Tensor queries_;
  Tensor kv_;
  AttentionPattern pattern_;
  int64_t width_;
  std::vector<int64_t> starts_{0};  // Where each sentence begins in weights_.
  Tensor weights_;
};

void expect_heads(const Tensor& queries, const Tensor& kv, int64_t heads) {
  TORCH_CHECK(queries.size(1) % heads == 0 && kv.size(1) == 2 * queries.size(1),
              "attention: queries ", queries.sizes(), " and keys with values ", kv.sizes(),
              " do not fit ", heads, " heads");
}

void expect_reach(const Scoring& scoring, int64_t heads, int64_t keys) {
  const Tensor& table = scoring.by_distance;
  TORCH_CHECK(!table.defined() || (table.size(0) == heads && table.size(1) >= (2 * keys) - 1),
              "attention: scores by distance ", table.sizes(), " do not fit ", heads, " heads and ",
              keys, " keys");
}

void expect_fit(const Tensor& queries, const Tensor& kv, const AttentionPattern& pattern) {
  expect_heads(queries, kv, pattern.heads);
  expect_reach(pattern.scoring, pattern.heads, pattern.kv_rows.longest());
  TORCH_CHECK(
      queries.size(0) == pattern.query_rows.rows() && kv.size(0) == pattern.kv_rows.rows() &&
          pattern.query_rows.sentences() == pattern.kv_rows.sentences(),
      "attention: sizes ", queries.sizes(), " and ", kv.sizes(), " do not fit their packings");
}

}  // namespace

Tensor self_attention(const Tensor& qkv, const Packing& rows, int64_t heads, bool causal,
                      const Dropout& dropout, const Scoring& scoring) {
  const int64_t width = qkv.size(1) / 3;
  const auto split = [=](const Tensor& x) { return x.split_with_sizes({width, 2 * width}, 1); };
  const AttentionPattern pattern{rows, rows, heads, causal, dropout, scoring};
  const std::vector<Tensor> parts = split(runs_fused(qkv) ? qkv.detach() : qkv);
  expect_fit(parts[0], parts[1], pattern);
  if (!runs_fused(qkv)) return reference_attention(parts[0], parts[1], pattern);

  const FusedAttention attention(parts[0], parts[1], pattern);
  return with_gradient(attention.forward(), {qkv, scoring.by_distance}, [=](const Tensor& d_out) {
    const Tensor d_qkv = new_rows(rows.rows(), 3 * width);
    const std::vector<Tensor> d_parts = split(d_qkv);
    return std::vector{d_qkv, attention.backward(d_out, d_parts[0], d_parts[1])};
  });
}

Tensor cross_attention(const Tensor& queries, const Packing& query_rows, const Tensor& kv,
                       const Packing& kv_rows, int64_t heads, const Dropout& dropout,
                       std::optional<float> scale) {
  const AttentionPattern pattern{query_rows, kv_rows, heads, false, dropout, {scale}};
  expect_fit(queries, kv, pattern);
  if (!runs_fused(queries)) return reference_attention(queries, kv, pattern);

  const FusedAttention attention(queries, kv, pattern);
  return with_gradient(attention.forward(), {queries, kv}, [=](const Tensor& d_out) {
    std::vector gradients{new_rows(queries.size(0), queries.size(1)),
                          new_rows(kv.size(0), kv.size(1))};
    attention.backward(d_out, gradients[0], gradients[1]);
    return gradients;
  });
}

Tensor cached_attention(const Tensor& queries, const Tensor& cache,
                        std::span<const std::vector<int32_t>> visible, int64_t heads,
                        const Scoring& scoring) {
  expect_heads(queries, cache, heads);
  TORCH_CHECK(queries.size(0) == std::ssize(visible), "cached_attention: ", queries.size(0),
              " queries but ", visible.size(), " lists of rows");
  for (const auto& rows : visible) expect_reach(scoring, heads, std::ssize(rows));
  if (!runs_fused(queries))
    return reference_cached_attention(queries, cache, visible, heads, scoring);

  Tensor out = new_rows(queries.size(0), queries.size(1));
  for_each_part(queries.size(0), 4, [&](int64_t, int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      kernels::attend_cached(read_rows(queries)[row], read_rows(cache), visible[row], heads,
                             queries.size(1) / heads, write_rows(out)[row], scoring.scale,
                             centred_rows(scoring.by_distance));
    }
  });
  return out;
}

}  // namespace xtrain::ops
