#include "xtrain/kernels/attention.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "xtrain/kernels/panel_product.h"
#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/attention.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

// A matrix read one element at a time, so that its transpose costs nothing.
struct Strided {
  const float* data;
  size_t row_step;
  size_t column_step;
};

Strided as_is(ConstRows x) { return {x.data, x.stride, 1}; }
Strided transposed(ConstRows x) { return {x.data, 1, x.stride}; }

// Four rows by two vectors of c = scale * a b, or scale * (c + a b). Rows past the last repeat it.
template <bool kAdds, class Left, class Right>
HWY_INLINE void multiply_tile(Strided a, ConstRows b, size_t row, size_t last_row, size_t depth,
                              Left left, Right right, Vec scale, Rows c) {
  const size_t rows[4] = {row, std::min(row + 1, last_row), std::min(row + 2, last_row),
                          std::min(row + 3, last_row)};
  Vec lefts[4] = {zeros(), zeros(), zeros(), zeros()};
  Vec rights[4] = {zeros(), zeros(), zeros(), zeros()};
  for (size_t i = 0; kAdds && i < 4; ++i) {
    lefts[i] = left.load(c[rows[i]]);
    rights[i] = right.load(c[rows[i]]);
  }
  for (size_t k = 0; k < depth; ++k) {
    const Vec b_left = left.load(b[k]);
    const Vec b_right = right.load(b[k]);
    HWY_UNROLL(4)
    for (size_t i = 0; i < 4; ++i) {
      const Vec factor = splat(a.data[(rows[i] * a.row_step) + (k * a.column_step)]);
      lefts[i] = hn::MulAdd(factor, b_left, lefts[i]);
      rights[i] = hn::MulAdd(factor, b_right, rights[i]);
    }
  }
  HWY_UNROLL(4)
  for (size_t i = 0; i < 4; ++i) {
    left.store(hn::Mul(lefts[i], scale), c[rows[i]]);
    right.store(hn::Mul(rights[i], scale), c[rows[i]]);
  }
}

// c [rows, width] = scale * a [rows, depth] b [depth, width]. At a sentence's size, a BLAS call
// would spend longer packing its operands.
template <bool kAdds = false>
void multiply(Strided a, ConstRows b, size_t rows, size_t depth, size_t width, float scale,
              Rows c) {
  for (size_t column = 0; column < width; column += 2 * kLanes) {
    const size_t left = std::min(kLanes, width - column);
    const size_t right = std::min(kLanes, width - column - left);
    for (size_t row = 0; row < rows; row += 4) {
      if (right == kLanes) {
        multiply_tile<kAdds>(a, b, row, rows - 1, depth, Whole{column}, Whole{column + kLanes},
                             splat(scale), c);
      } else if (left == kLanes && right == 0) {
        multiply_tile<kAdds>(a, b, row, rows - 1, depth, Whole{column}, Whole{column}, splat(scale),
                             c);
      } else {
        multiply_tile<kAdds>(a, b, row, rows - 1, depth, Tail{column, left},
                             Tail{column + left, right}, splat(scale), c);
      }
    }
  }
}

// products [queries, stride] = scale * left [queries, dim] right [keys, dim]^T
void multiply_by_transpose(const Head& head, ConstRows left, ConstRows right, float scale,
                           Rows products) {
  thread_local std::vector<float> buffer;
  buffer.assign(head.dim * products.stride, 0);
  const Rows columns{buffer.data(), products.stride};
  transpose(right, head.key_count, head.dim, columns);
  multiply(as_is(left), {columns.data, columns.stride}, head.query_count, head.dim, products.stride,
           scale, products);
}

// The attention weights after dropout, or `weights` itself if there is none.
ConstRows after_dropout(const Head& head, ConstRows weights) {
  if (!head.mask.active()) return weights;
  thread_local std::vector<float> buffer;
  buffer.resize(head.query_count * weights.stride);
  const Rows kept{buffer.data(), weights.stride};
  for (size_t row = 0; row < head.query_count; ++row) {
    const RowDropout dropout(head.mask, row);
    sweep(weights.stride, [&](auto at) HWY_ATTR {
      at.store(dropout(at.load(weights[row]), at.column), kept[row]);
    });
  }
  return {kept.data, kept.stride};
}

float score_scale(std::optional<float> given, size_t dim) {
  return given.value_or(1 / std::sqrt(static_cast<float>(dim)));
}

void add_row(const float* from, size_t width, float* to) {
  sweep(width, [&](auto at) HWY_ATTR { add_to(at, at.load(from), to); });
}

constexpr size_t kQueriesAtATime = 128;

// The head with only the next few of its queries, from `first` on.
Head with_queries_from(Head head, size_t first) {
  head.queries = head.queries.from(first);
  head.query_count = std::min(kQueriesAtATime, head.query_count - first);
  head.mask = head.mask.from_row(first);
  if (head.by_distance != nullptr) head.by_distance -= first;
  return head;
}

// Computes the attention weights. `first` is the position of the head's first query in its
// sentence. Without a `weights` buffer, the result lasts until the next call.
ConstRows find_weights(const Head& head, size_t first, float* weights = nullptr) {
  thread_local std::vector<float> buffer;
  const size_t stride = weight_stride(head.key_count);
  if (weights == nullptr) buffer.resize(head.query_count * stride);
  const Rows scores{weights != nullptr ? weights : buffer.data(), stride};
  multiply_by_transpose(head, head.queries, head.keys, score_scale(head.scale, head.dim), scores);
  for (size_t row = 0; row < head.query_count; ++row) {
    const size_t visible = head.causal ? first + row + 1 : head.key_count;
    const size_t padded = weight_stride(visible);
    if (head.by_distance != nullptr) add_row(head.by_distance - row, visible, scores[row]);
    std::fill(scores[row] + visible, scores[row] + padded, kVeryLow);
    std::fill(scores[row] + padded, scores[row] + scores.stride, 0);
    softmax_in_place(scores[row], padded);
  }
  return {scores.data, stride};
}

void mix_values(const Head& head, ConstRows weights, Rows out) {
  multiply(as_is(after_dropout(head, weights)), head.values, head.query_count, head.key_count,
           head.dim, 1, out);
}

void attend(const Head& head, Rows out, float* weights) {
  if (weights != nullptr) return mix_values(head, find_weights(head, 0, weights), out);
  for (size_t first = 0; first < head.query_count; first += kQueriesAtATime) {
    const Head part = with_queries_from(head, first);
    mix_values(part, find_weights(part, first), out.from(first));
  }
}

// The backward pass for some queries. With `kAdds`, the gradients of keys and values are added to
// those from earlier queries. The keys' gradients are scaled at the end.
template <bool kAdds>
void pass_back(const Head& head, ConstRows saved, ConstRows d_out, const HeadGradients& gradients,
               bool is_last) {
  multiply<kAdds>(transposed(after_dropout(head, saved)), d_out, head.key_count, head.query_count,
                  head.dim, 1, gradients.values);

  thread_local std::vector<float> buffer;
  buffer.resize(head.query_count * saved.stride);
  const Rows d_scores{buffer.data(), saved.stride};
  multiply_by_transpose(head, d_out, head.values, 1, d_scores);
  for (size_t row = 0; row < head.query_count; ++row) {
    const RowDropout dropout(head.mask, row);
    Vec sum = zeros();
    sweep(saved.stride, [&](auto at) HWY_ATTR {
      const Vec weighted = hn::Mul(dropout(at.load(d_scores[row]), at.column), at.load(saved[row]));
      sum = hn::Add(sum, weighted);
      at.store(weighted, d_scores[row]);
    });
    const Vec expected = splat(sum_of(sum));
    sweep(saved.stride, [&](auto at) HWY_ATTR {
      at.store(hn::NegMulAdd(at.load(saved[row]), expected, at.load(d_scores[row])), d_scores[row]);
    });
    if (gradients.by_distance != nullptr)
      add_row(d_scores[row], head.key_count, gradients.by_distance - row);
  }
  const ConstRows scores{d_scores.data, d_scores.stride};
  const float scale = score_scale(head.scale, head.dim);
  multiply(as_is(scores), head.keys, head.query_count, head.key_count, head.dim, scale,
           gradients.queries);
  multiply<kAdds>(transposed(scores), head.queries, head.key_count, head.query_count, head.dim,
                  is_last ? scale : 1, gradients.keys);
}

void attend_backward(const Head& head, const float* weights, ConstRows d_out,
                     const HeadGradients& gradients) {
  if (weights != nullptr)
    return pass_back<false>(head, {weights, weight_stride(head.key_count)}, d_out, gradients, true);
  for (size_t first = 0; first < head.query_count; first += kQueriesAtATime) {
    const Head part = with_queries_from(head, first);
    HeadGradients own = gradients;
    own.queries = own.queries.from(first);
    if (own.by_distance != nullptr) own.by_distance -= first;
    const auto pass = first == 0 ? pass_back<false> : pass_back<true>;
    pass(part, find_weights(part, first), d_out.from(first), own,
         first + part.query_count == head.query_count);
  }
}

// Four keys at a time, so that their sums need not wait for each other. `scores` has room for a
// multiple of four.
void score_cached_keys(const float* query, ConstRows keys, std::span<const int32_t> rows,
                       size_t dim, float factor, float* scores) {
  for (size_t first = 0; first < rows.size(); first += 4) {
    const float* own[4];
    Vec dots[4] = {zeros(), zeros(), zeros(), zeros()};
    for (size_t i = 0; i < 4; ++i) own[i] = keys[rows[std::min(first + i, rows.size() - 1)]];
    sweep(dim, [&](auto at) HWY_ATTR {
      HWY_UNROLL(4)
      for (size_t i = 0; i < 4; ++i) dots[i] = hn::MulAdd(at.load(query), at.load(own[i]), dots[i]);
    });
    HWY_UNROLL(4)
    for (size_t i = 0; i < 4; ++i) scores[first + i] = sum_of(dots[i]) * factor;
  }
}

void mix_cached_values(const float* weights, ConstRows values, std::span<const int32_t> rows,
                       size_t dim, float* out) {
  size_t column = 0;
  for (; column + (4 * kLanes) <= dim; column += 4 * kLanes) {
    Vec sums[4] = {zeros(), zeros(), zeros(), zeros()};
    for (size_t k = 0; k < rows.size(); ++k) {
      HWY_UNROLL(4)
      for (size_t i = 0; i < 4; ++i)
        sums[i] = hn::MulAdd(splat(weights[k]), Whole{column + (i * kLanes)}.load(values[rows[k]]),
                             sums[i]);
    }
    HWY_UNROLL(4)
    for (size_t i = 0; i < 4; ++i) Whole{column + (i * kLanes)}.store(sums[i], out);
  }
  sweep(dim - column, [&](auto at) HWY_ATTR {
    Vec sum = zeros();
    for (size_t k = 0; k < rows.size(); ++k)
      sum = hn::MulAdd(splat(weights[k]), at.load(values[rows[k]] + column), sum);
    at.store(sum, out + column);
  });
}

void attend_cached(const float* query, ConstRows cache, std::span<const int32_t> rows, size_t heads,
                   size_t dim, float* out, std::optional<float> scale, ConstRows by_distance) {
  thread_local std::vector<float> buffer;
  const size_t padded = weight_stride(rows.size());
  buffer.resize(heads * padded);
  const Rows weights{buffer.data(), padded};
  // Each stage goes through all heads, whose work then overlaps in the CPU.
  for (size_t head = 0; head < heads; ++head) {
    score_cached_keys(query + (head * dim), cache.from(0, head * dim), rows, dim,
                      score_scale(scale, dim), weights[head]);
    if (by_distance.data != nullptr)
      add_row(by_distance[head] + 1 - rows.size(), rows.size(), weights[head]);
    std::fill(weights[head] + rows.size(), weights[head + 1], kVeryLow);
  }
  for (size_t head = 0; head < heads; ++head) softmax_in_place(weights[head], padded);
  for (size_t head = 0; head < heads; ++head)
    mix_cached_values(weights[head], cache.from(0, (heads + head) * dim), rows, dim,
                      out + (head * dim));
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(attend);
HWY_EXPORT(attend_backward);
HWY_EXPORT(attend_cached);

void attend(const Head& head, Rows out, float* weights) {
  HWY_DYNAMIC_DISPATCH(attend)(head, out, weights);
}

void attend_backward(const Head& head, const float* weights, ConstRows d_out,
                     const HeadGradients& gradients) {
  HWY_DYNAMIC_DISPATCH(attend_backward)(head, weights, d_out, gradients);
}

void attend_cached(const float* query, ConstRows cache, std::span<const int32_t> rows, size_t heads,
                   size_t dim, float* out, std::optional<float> scale, ConstRows by_distance) {
  HWY_DYNAMIC_DISPATCH(attend_cached)(query, cache, rows, heads, dim, out, scale, by_distance);
}

}  // namespace xtrain::kernels
#endif
