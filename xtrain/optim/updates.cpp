#include "xtrain/optim/updates.h"

#include <ATen/core/Tensor.h>

#include <numeric>
#include <vector>

#include "xtrain/nn/runtime.h"

namespace xtrain::ops {
namespace {

constexpr int64_t kUpdateGrain = 32768;

float* at_offset(const Tensor& x, int64_t offset) {
  return x.defined() ? x.data_ptr<float>() + offset : nullptr;
}

Tensor take_gradient(const Tensor& gradients, float scale, const Tensor& weights, float l2) {
  Tensor gradient = gradients.mul(scale).add_(weights, l2);
  gradients.zero_();
  return gradient;
}

}  // namespace

double sum_of_squares(const Tensor& x) {
  if (!runs_fused(x)) return x.square().sum(at::kDouble).item<double>();
  std::vector<double> sums(count_parts(x.numel(), kUpdateGrain));
  for_each_part(x.numel(), kUpdateGrain, [&](int64_t part, int64_t begin, int64_t end) {
    sums[part] = kernels::sum_of_squares(at_offset(x, begin), end - begin);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void adam_update(const kernels::AdamStep& step, const Tensor& weights, const Tensor& gradients,
                 const Tensor& first, const Tensor& second, const Tensor& largest_second) {
  if (runs_fused(weights)) {
    return for_each_part(weights.numel(), kUpdateGrain, [&](int64_t, int64_t begin, int64_t end) {
      kernels::adam(step, end - begin, at_offset(weights, begin), at_offset(gradients, begin),
                    at_offset(first, begin), at_offset(second, begin),
                    at_offset(largest_second, begin));
    });
  }
  const Tensor gradient = take_gradient(gradients, step.gradient_scale, weights, step.l2);
  first.lerp_(gradient, 1 - step.beta_1);
  second.lerp_(gradient.square(), 1 - step.beta_2);
  if (largest_second.defined()) largest_second.clamp_min_(second);
  const Tensor& square = largest_second.defined() ? largest_second : second;
  weights.mul_(step.weight_factor)
      .addcdiv_(first, square.sqrt().mul_(step.second_correction).add_(step.epsilon),
                -step.step_size);
}

void sgd_update(const kernels::SgdStep& step, const Tensor& weights, const Tensor& gradients,
                const Tensor& velocity) {
  if (runs_fused(weights)) {
    return for_each_part(weights.numel(), kUpdateGrain, [&](int64_t, int64_t begin, int64_t end) {
      kernels::sgd(step, end - begin, at_offset(weights, begin), at_offset(gradients, begin),
                   at_offset(velocity, begin));
    });
  }
  Tensor direction = take_gradient(gradients, step.gradient_scale, weights, step.l2);
  if (velocity.defined()) {
    velocity.mul_(step.momentum).add_(direction, step.gradient_share);
    direction = step.nesterov ? direction.add(velocity, step.momentum) : velocity;
  }
  weights.sub_(direction, step.rate);
}

}  // namespace xtrain::ops
