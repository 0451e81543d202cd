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

// Four rows by two vectors of c = scale * a b. Rows past the last repeat it.
template <class Left, class Right>
HWY_INLINE void multiply_tile(Strided a, ConstRows b, size_t row, size_t last_row, size_t depth,
                              Left left, Right right, Vec scale, Rows c) {
  const size_t rows[4] = {row, std::min(row + 1, last_row), std::min(row + 2, last_row),
                          std::min(row + 3, last_row)};
  Vec lefts[4] = {zeros(), zeros(), zeros(), zeros()};
  Vec rights[4] = {zeros(), zeros(), zeros(), zeros()};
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
void multiply(Strided a, ConstRows b, size_t rows, size_t depth, size_t width, float scale,
              Rows c) {
  for (size_t column = 0; column < width; column += 2 * kLanes) {
    const size_t left = std::min(kLanes, width - column);
    const size_t right = std::min(kLanes, width - column - left);
    for (size_t row = 0; row < rows; row += 4) {
      if (right == kLanes) {
        multiply_tile(a, b, row, rows - 1, depth, Whole{column}, Whole{column + kLanes},
                      splat(scale), c);
      } else if (left == kLanes && right == 0) {
        multiply_tile(a, b, row, rows - 1, depth, Whole{column}, Whole{column}, splat(scale), c);
      } else {
        multiply_tile(a, b, row, rows - 1, depth, Tail{column, left}, Tail{column + left, right},
                      splat(scale), c);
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

// The weights themselves, if there is no dropout.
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

void attend(const Head& head, Rows out, float* weights) {
  const Rows scores{weights, weight_stride(head.key_count)};
  multiply_by_transpose(head, head.queries, head.keys, score_scale(head.scale, head.dim), scores);
  for (size_t row = 0; row < head.query_count; ++row) {
    const size_t visible = head.causal ? row + 1 : head.key_count;
    const size_t padded = weight_stride(visible);
    if (head.by_distance != nullptr) add_row(head.by_distance - row, visible, scores[row]);
    std::fill(scores[row] + visible, scores[row] + padded, kVeryLow);
    std::fill(scores[row] + padded, scores[row] + scores.stride, 0);
    softmax_in_place(scores[row], padded);
  }
  multiply(as_is(after_dropout(head, {weights, scores.stride})), head.values, head.query_count,
           head.key_count, head.dim, 1, out);
}

void attend_backward(const Head& head, const float* weights, ConstRows d_out,
                     const HeadGradients& gradients) {
  const ConstRows saved{weights, weight_stride(head.key_count)};
  multiply(transposed(after_dropout(head, saved)), d_out, head.key_count, head.query_count,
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
  multiply(transposed(scores), head.queries, head.key_count, head.query_count, head.dim, scale,
           gradients.keys);
}

void attend_cached(const float* query, ConstRows cache, std::span<const int32_t> rows, size_t heads,
                   size_t dim, float* out, std::optional<float> scale, ConstRows by_distance) {
  thread_local std::vector<float> buffer;
  const size_t padded = weight_stride(rows.size());
  buffer.resize(padded);
  float* weights = buffer.data();
  const float factor = score_scale(scale, dim);
  for (size_t head = 0; head < heads * dim; head += dim) {
    for (size_t i = 0; i < rows.size(); ++i) {
      Vec dot = zeros();
      sweep(dim, [&](auto at) HWY_ATTR {
        dot = hn::MulAdd(at.load(query + head), at.load(cache[rows[i]] + head), dot);
      });
      weights[i] = sum_of(dot) * factor;
    }
    if (by_distance.data != nullptr)
      add_row(by_distance[head / dim] + 1 - rows.size(), rows.size(), weights);
    std::fill(weights + rows.size(), weights + padded, kVeryLow);
    softmax_in_place(weights, padded);
    const ConstRows values = cache.from(0, (heads * dim) + head);
    sweep(dim, [&](auto at) HWY_ATTR {
      Vec sum = zeros();
      for (size_t i = 0; i < rows.size(); ++i) {
        sum = hn::MulAdd(splat(weights[i]), at.load(values[rows[i]]), sum);
      }
      at.store(sum, out + head);
    });
  }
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
