#include "xtrain/optim/adam.h"

#include <algorithm>
#include <cmath>

#include "xtrain/optim/updates.h"

namespace xtrain {

kernels::AdamStep AdamMoments::step(int64_t updates, double rate, double scale) const {
  return {.gradient_scale = static_cast<float>(scale),
          .l2 = 0,
          .weight_factor = 1,
          .beta_1 = static_cast<float>(beta_1),
          .beta_2 = static_cast<float>(beta_2),
          .epsilon = static_cast<float>(eps),
          .step_size = static_cast<float>(rate / (1 - std::pow(beta_1, updates))),
          .second_correction = static_cast<float>(1 / std::sqrt(1 - std::pow(beta_2, updates)))};
}

void AdamTrainer::apply_to(const Slice& slice, double rate, double scale) const {
  kernels::AdamStep step = args_.moments.step(slice.updates, rate, scale);
  if (args_.decoupled_weight_decay) {
    step.weight_factor = static_cast<float>(1 - (rate * args_.weight_decay));
  } else {
    step.l2 = static_cast<float>(args_.weight_decay);
  }
  ops::adam_update(step, slice.weights, slice.gradients, slice.moments[0], slice.moments[1],
                   args_.amsgrad ? slice.moments[2] : Tensor());
}

double NoamTrainer::base_rate(int64_t step) const {
  const auto t = static_cast<double>(step);
  const double warmup = args_.warmup_steps.value_or(0);
  const double falling = 1 / std::sqrt(t);
  return args_.alpha / std::sqrt(args_.dim) *
         (warmup > 0 ? std::min(falling, t * std::pow(warmup, -1.5)) : falling);
}

void NoamTrainer::apply_to(const Slice& slice, double rate, double scale) const {
  ops::adam_update(args_.moments.step(slice.updates, rate, scale), slice.weights, slice.gradients,
                   slice.moments[0], slice.moments[1], {});
}

}  // namespace xtrain
