#include "xtrain/kernels/update.h"

#include <algorithm>

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/update.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

double sum_of_squares(const float* x, size_t count) {
  constexpr size_t kRun = 4096;  // Short enough for float32 sums.
  double total = 0;
  for (size_t begin = 0; begin < count; begin += kRun) {
    Vec sum = zeros();
    sweep(std::min(kRun, count - begin), [&](auto at) HWY_ATTR {
      const Vec value = at.load(x + begin);
      sum = hn::MulAdd(value, value, sum);
    });
    total += sum_of(sum);
  }
  return total;
}

template <class At>
HWY_INLINE Vec take_gradient(At at, float* gradients, float scale, Vec weight, float l2) {
  const Vec gradient = hn::MulAdd(at.load(gradients), splat(scale), hn::Mul(weight, splat(l2)));
  at.store(zeros(), gradients);
  return gradient;
}

HWY_INLINE Vec blend(Vec average, Vec value, float beta) {
  return hn::MulAdd(average, splat(beta), hn::Mul(value, splat(1 - beta)));
}

void adam(const AdamStep step, size_t count, float* weights, float* gradients, float* first,
          float* second, float* largest_second) {
  sweep(count, [&](auto at) HWY_ATTR {
    const Vec weight = at.load(weights);
    const Vec gradient = take_gradient(at, gradients, step.gradient_scale, weight, step.l2);
    const Vec mean = blend(at.load(first), gradient, step.beta_1);
    Vec square = blend(at.load(second), hn::Mul(gradient, gradient), step.beta_2);
    at.store(mean, first);
    at.store(square, second);
    if (largest_second != nullptr) {
      square = hn::Max(square, at.load(largest_second));
      at.store(square, largest_second);
    }
    const Vec spread =
        hn::MulAdd(hn::Sqrt(square), splat(step.second_correction), splat(step.epsilon));
    const Vec decayed = hn::Mul(weight, splat(step.weight_factor));
    at.store(hn::NegMulAdd(hn::Div(mean, spread), splat(step.step_size), decayed), weights);
  });
}

void sgd(const SgdStep step, size_t count, float* weights, float* gradients, float* velocity) {
  sweep(count, [&](auto at) HWY_ATTR {
    const Vec weight = at.load(weights);
    Vec direction = take_gradient(at, gradients, step.gradient_scale, weight, step.l2);
    if (velocity != nullptr) {
      const Vec moved = hn::MulAdd(at.load(velocity), splat(step.momentum),
                                   hn::Mul(direction, splat(step.gradient_share)));
      at.store(moved, velocity);
      direction = step.nesterov ? hn::MulAdd(moved, splat(step.momentum), direction) : moved;
    }
    at.store(hn::NegMulAdd(direction, splat(step.rate), weight), weights);
  });
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(sum_of_squares);
HWY_EXPORT(adam);
HWY_EXPORT(sgd);

double sum_of_squares(const float* x, size_t count) {
  return HWY_DYNAMIC_DISPATCH(sum_of_squares)(x, count);
}

void adam(const AdamStep& step, size_t count, float* weights, float* gradients, float* first,
          float* second, float* largest_second) {
  HWY_DYNAMIC_DISPATCH(adam)(step, count, weights, gradients, first, second, largest_second);
}

void sgd(const SgdStep& step, size_t count, float* weights, float* gradients, float* velocity) {
  HWY_DYNAMIC_DISPATCH(sgd)(step, count, weights, gradients, velocity);
}

}  // namespace xtrain::kernels
#endif
