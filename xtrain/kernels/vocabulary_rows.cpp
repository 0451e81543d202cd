#include "xtrain/kernels/vocabulary_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/vocabulary_rows.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

void cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                   float smoothing, float* losses, float* d_bias) {
  const auto width = static_cast<float>(block.width);
  for (size_t row = block.begin; row < block.end; ++row) {
    float* scores = logits[row];
    const int32_t target = targets[row];
    const float target_score = scores[target] + bias[target];
    Vec top = splat(kVeryLow);
    Vec sum = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec score = hn::Add(at.load(scores), at.load(bias));
      top = hn::Max(top, at.pad(score, kVeryLow));
      sum = hn::Add(sum, score);
    });

    const Vec shift = splat(max_of(top));
    Vec mass = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec score = hn::Add(at.load(scores), at.load(bias));
      const Vec weight = at.pad(exponential(hn::Sub(score, shift)), 0);
      mass = hn::Add(mass, weight);
      at.store(weight, scores);
    });
    const float log_mass = max_of(top) + std::log(sum_of(mass));
    losses[row] = log_mass - ((1 - smoothing) * target_score) - (smoothing * sum_of(sum) / width);
    if (d_bias == nullptr) continue;

    const Vec inverse = splat(1 / sum_of(mass));
    const Vec uniform = splat(smoothing / width);
    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec gradient = hn::MulSub(at.load(scores), inverse, uniform);
      at.store(gradient, scores);
      add_to(at, gradient, d_bias);
    });
    scores[target] -= 1 - smoothing;
    d_bias[target] -= 1 - smoothing;
  }
}

void top_k(const float* row, size_t width, size_t k, float* values, int64_t* columns) {
  std::fill_n(values, k, -std::numeric_limits<float>::infinity());
  std::fill_n(columns, k, 0);
  sweep(width, [&](auto at) HWY_ATTR {
    // Nearly every vector holds nothing above the k-th best so far.
    if (hn::AllFalse(kFloats, hn::Gt(at.load(row), splat(values[k - 1])))) return;
    for (size_t column = at.column; column < std::min(width, at.column + kLanes); ++column) {
      if (!(row[column] > values[k - 1])) continue;
      size_t place = k - 1;
      for (; place > 0 && row[column] > values[place - 1]; --place) {
        values[place] = values[place - 1];
        columns[place] = columns[place - 1];
      }
      values[place] = row[column];
      columns[place] = static_cast<int64_t>(column);
    }
  });
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(cross_entropy);
HWY_EXPORT(top_k);

void cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                   float smoothing, float* losses, float* d_bias) {
  HWY_DYNAMIC_DISPATCH(cross_entropy)(block, logits, bias, targets, smoothing, losses, d_bias);
}

void top_k(const float* row, size_t width, size_t k, float* values, int64_t* columns) {
  HWY_DYNAMIC_DISPATCH(top_k)(row, width, k, values, columns);
}

}  // namespace xtrain::kernels
#endif
