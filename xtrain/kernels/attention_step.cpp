#include "xtrain/kernels/attention_step.h"

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/attention_step.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

HWY_INLINE float inner_product(const float* a, const float* b, size_t width) {
  Vec sum = zeros();
  sweep(width, [&](auto at) HWY_ATTR { sum = hn::MulAdd(at.load(a), at.load(b), sum); });
  return sum_of(sum);
}

HWY_INLINE void add_multiple(float factor, const float* x, size_t width, float* sum) {
  sweep(width, [&](auto at) HWY_ATTR { add_to(at, hn::Mul(splat(factor), at.load(x)), sum); });
}

HWY_INLINE float score_key(const AttentionStep& g, const float* key) {
  if (g.readout == nullptr) return inner_product(key, g.query, g.key_dim);
  Vec sum = zeros();
  sweep(g.key_dim, [&](auto at) HWY_ATTR {
    const Vec hidden = hyperbolic_tangent(hn::Add(at.load(key), at.load(g.query)));
    sum = hn::MulAdd(hidden, at.load(g.readout), sum);
  });
  return sum_of(sum);
}

void attention_step(const AttentionStep& g, float* weights, float* context) {
  for (size_t j = 0; j < g.length; ++j) weights[j] = score_key(g, g.keys[j]);
  softmax_in_place(weights, g.length);
  sweep(g.value_dim, [&](auto at) HWY_ATTR { at.store(zeros(), context); });
  for (size_t j = 0; j < g.length; ++j) add_multiple(weights[j], g.values[j], g.value_dim, context);
}

void attention_step_backward(const AttentionStep& g, const float* weights, const float* context,
                             const float* d_context, const AttentionStepGradients& d) {
  const float mean = inner_product(d_context, context, g.value_dim);
  for (size_t j = 0; j < g.length; ++j) {
    add_multiple(weights[j], d_context, g.value_dim, d.values[j]);
    const float d_score = weights[j] * (inner_product(d_context, g.values[j], g.value_dim) - mean);
    if (g.readout == nullptr) {
      add_multiple(d_score, g.keys[j], g.key_dim, d.query);
      add_multiple(d_score, g.query, g.key_dim, d.keys[j]);
      continue;
    }
    // The tanh is computed again: keeping it would take length × key_dim numbers for each query.
    sweep(g.key_dim, [&](auto at) HWY_ATTR {
      const Vec hidden = hyperbolic_tangent(hn::Add(at.load(g.keys[j]), at.load(g.query)));
      const Vec d_sum = through_tanh(hn::Mul(splat(d_score), at.load(g.readout)), hidden);
      add_to(at, hn::Mul(splat(d_score), hidden), d.readout);
      add_to(at, d_sum, d.query);
      add_to(at, d_sum, d.keys[j]);
    });
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(attention_step);
HWY_EXPORT(attention_step_backward);

void attention_step(const AttentionStep& at, float* weights, float* context) {
  HWY_DYNAMIC_DISPATCH(attention_step)(at, weights, context);
}

void attention_step_backward(const AttentionStep& at, const float* weights, const float* context,
                             const float* d_context, const AttentionStepGradients& gradients) {
  HWY_DYNAMIC_DISPATCH(attention_step_backward)(at, weights, context, d_context, gradients);
}

}  // namespace xtrain::kernels
#endif
