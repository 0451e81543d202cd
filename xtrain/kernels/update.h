#pragma once

#include <cstddef>

// Each update is one pass: it scales (and so clips) the gradient, moves the moments and the
// weights, and leaves the gradient zero for the next step.
namespace xtrain::kernels {

double sum_of_squares(const float* x, size_t count);

struct AdamStep {
  float gradient_scale;
  float l2;             // Times the weight, added to the gradient.
  float weight_factor;  // Decoupled weight decay: 1 - rate * decay.
  float beta_1;
  float beta_2;
  float epsilon;
  float step_size;          // rate / (1 - beta_1^t)
  float second_correction;  // 1 / sqrt(1 - beta_2^t)
};
// `largest_second` is AMSGrad's running maximum, or null.
void adam(const AdamStep& step, size_t count, float* weights, float* gradients, float* first,
          float* second, float* largest_second);

struct SgdStep {
  float gradient_scale;
  float l2;
  float rate;
  float momentum;
  float gradient_share;  // 1 - dampening
  bool nesterov;
};
// `velocity` is null without momentum.
void sgd(const SgdStep& step, size_t count, float* weights, float* gradients, float* velocity);

}  // namespace xtrain::kernels
