#include "xtrain/kernels/vocabulary_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/vocabulary_rows.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

// Computes a row's loss and exponentiates its scores in place. Returns the factor that makes them
// probabilities.
float exponentiate(float* scores, size_t width, const float* bias, int32_t target, float smoothing,
                   float& loss) {
  const float target_score = scores[target] + bias[target];
  Vec top = splat(kVeryLow);
  Vec sum = zeros();
  sweep(width, [&](auto at) HWY_ATTR {
    const Vec score = hn::Add(at.load(scores), at.load(bias));
    top = hn::Max(top, at.pad(score, kVeryLow));
    sum = hn::Add(sum, score);
  });

  const Vec shift = splat(max_of(top));
  Vec mass = zeros();
  sweep(width, [&](auto at) HWY_ATTR {
    const Vec score = hn::Add(at.load(scores), at.load(bias));
    const Vec weight = at.pad(exponential(hn::Sub(score, shift)), 0);
    mass = hn::Add(mass, weight);
    at.store(weight, scores);
  });
  const float log_mass = max_of(top) + std::log(sum_of(mass));
  loss = log_mass - ((1 - smoothing) * target_score) -
         (smoothing * sum_of(sum) / static_cast<float>(width));
  return 1 / sum_of(mass);
}

void cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                   float smoothing, float* losses, float* d_bias) {
  const auto width = static_cast<float>(block.width);
  for (size_t row = block.begin; row < block.end; ++row) {
    float* scores = logits[row];
    const int32_t target = targets[row];
    const Vec inverse =
        splat(exponentiate(scores, block.width, bias, target, smoothing, losses[row]));
    if (d_bias == nullptr) continue;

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

void paired_cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                          float smoothing, float weight, float* losses, float* d_bias) {
  std::vector<float> buffer(block.width);
  float* gaps = buffer.data();  // log p - log q, but for a constant that cancels
  const Vec uniform = splat(smoothing / static_cast<float>(block.width));
  for (size_t row = 2 * block.begin; row < 2 * block.end; row += 2) {
    float* first = logits[row];
    float* second = logits[row + 1];
    sweep(block.width,
          [&](auto at) HWY_ATTR { at.store(hn::Sub(at.load(first), at.load(second)), gaps); });
    const Vec to_p =
        splat(exponentiate(first, block.width, bias, targets[row], smoothing, losses[row]));
    const Vec to_q =
        splat(exponentiate(second, block.width, bias, targets[row], smoothing, losses[row + 1]));
    Vec under_p = zeros();
    Vec under_q = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR {
      under_p = hn::MulAdd(at.load(first), at.load(gaps), under_p);
      under_q = hn::MulAdd(at.load(second), at.load(gaps), under_q);
    });
    const Vec mean_p = hn::Mul(splat(sum_of(under_p)), to_p);
    const Vec mean_q = hn::Mul(splat(sum_of(under_q)), to_q);
    losses[row] += weight * hn::GetLane(hn::Sub(mean_p, mean_q));
    if (d_bias == nullptr) continue;

    sweep(block.width, [&](auto at) HWY_ATTR {
      const Vec p = hn::Mul(at.load(first), to_p);
      const Vec q = hn::Mul(at.load(second), to_q);
      const Vec pull_p = hn::MulAdd(p, hn::Sub(at.load(gaps), mean_p), hn::Sub(p, q));
      const Vec pull_q = hn::MulAdd(q, hn::Sub(mean_q, at.load(gaps)), hn::Sub(q, p));
      const Vec d_first = hn::MulAdd(splat(weight), pull_p, hn::Sub(p, uniform));
      const Vec d_second = hn::MulAdd(splat(weight), pull_q, hn::Sub(q, uniform));
      at.store(d_first, first);
      at.store(d_second, second);
      add_to(at, hn::Add(d_first, d_second), d_bias);
    });
    for (float* gradient : {first, second, d_bias, d_bias}) gradient[targets[row]] -= 1 - smoothing;
  }
}

void log_softmax(Block block, Rows scores) {
  for (size_t row = block.begin; row < block.end; ++row) {
    float* own = scores[row];
    Vec top = splat(kVeryLow);
    sweep(block.width,
          [&](auto at) HWY_ATTR { top = hn::Max(top, at.pad(at.load(own), kVeryLow)); });
    const Vec shift = splat(max_of(top));
    Vec mass = zeros();
    sweep(block.width, [&](auto at) HWY_ATTR {
      mass = hn::Add(mass, at.pad(exponential(hn::Sub(at.load(own), shift)), 0));
    });
    const Vec log_mass = hn::Add(shift, splat(std::log(sum_of(mass))));
    sweep(block.width, [&](auto at) HWY_ATTR { at.store(hn::Sub(at.load(own), log_mass), own); });
  }
}

void fill(float* row, size_t width, float value) {
  sweep(width, [&](auto at) HWY_ATTR { at.store(splat(value), row); });
}

void top_k(const float* row, size_t width, size_t k, float* values, int64_t* columns) {
  std::fill_n(values, k, -std::numeric_limits<float>::infinity());
  std::fill_n(columns, k, 0);
  for (size_t first = 0; first < width; first += 4 * kLanes) {
    // Nearly every stretch holds nothing above the k-th best so far.
    const Vec least = splat(values[k - 1]);
    const auto above = [&](size_t i) HWY_ATTR {
      return hn::Gt(Whole{first + (i * kLanes)}.load(row), least);
    };
    const size_t end = first + (4 * kLanes);
    if (end <= width &&
        hn::AllFalse(kFloats, hn::Or(hn::Or(above(0), above(1)), hn::Or(above(2), above(3)))))
      continue;
    for (size_t column = first; column < std::min(width, end); ++column) {
      if (!(row[column] > values[k - 1])) continue;
      size_t place = k - 1;
      for (; place > 0 && row[column] > values[place - 1]; --place) {
        values[place] = values[place - 1];
        columns[place] = columns[place - 1];
      }
      values[place] = row[column];
      columns[place] = static_cast<int64_t>(column);
    }
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(cross_entropy);
HWY_EXPORT(paired_cross_entropy);
HWY_EXPORT(log_softmax);
HWY_EXPORT(fill);
HWY_EXPORT(top_k);

void paired_cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                          float smoothing, float weight, float* losses, float* d_bias) {
  HWY_DYNAMIC_DISPATCH(paired_cross_entropy)(block, logits, bias, targets, smoothing, weight,
                                             losses, d_bias);
}

void log_softmax(Block block, Rows scores) { HWY_DYNAMIC_DISPATCH(log_softmax)(block, scores); }

void fill(float* row, size_t width, float value) { HWY_DYNAMIC_DISPATCH(fill)(row, width, value); }

void cross_entropy(Block block, Rows logits, const float* bias, const int32_t* targets,
                   float smoothing, float* losses, float* d_bias) {
  HWY_DYNAMIC_DISPATCH(cross_entropy)(block, logits, bias, targets, smoothing, losses, d_bias);
}

void top_k(const float* row, size_t width, size_t k, float* values, int64_t* columns) {
  HWY_DYNAMIC_DISPATCH(top_k)(row, width, k, values, columns);
}

}  // namespace xtrain::kernels
#endif
