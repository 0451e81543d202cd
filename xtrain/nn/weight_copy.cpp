#include "xtrain/nn/weight_copy.h"

#include <algorithm>
#include <cmath>

#include "xtrain/kernels/update.h"
#include "xtrain/nn/device.h"

namespace xtrain {

WeightCopy::WeightCopy(ParameterGroups groups) : WeightCopy(std::move(groups), true) {}

WeightCopy WeightCopy::alias(ParameterGroups groups) { return {std::move(groups), false}; }

WeightCopy::WeightCopy(ParameterGroups groups, bool copying) : groups_(std::move(groups)) {
  for (const auto& group : groups_) {
    const Tensor& weights = group.object->weights();
    if (copying && !group.object->frozen()) copied_.push_back(flats_.size());
    flats_.push_back(copying && !group.object->frozen() ? weights.clone() : weights);
  }
}

void WeightCopy::capture() const {
  for (const size_t i : copied_) flats_[i].copy_(groups_[i].object->weights());
}

void WeightCopy::restore() const {
  for (const size_t i : copied_) groups_[i].object->weights().copy_(flats_[i]);
}

void WeightCopy::swap() const {
  for (const size_t i : copied_) {
    const Tensor& weights = groups_[i].object->weights();
    if (weights.is_cpu()) {
      std::ranges::swap_ranges(span_of(flats_[i]), span_of(weights));
    } else {
      const Tensor before = weights.clone();
      weights.copy_(flats_[i]);
      flats_[i].copy_(before);
    }
  }
}

void WeightCopy::move_towards_weights(double share) const {
  for (const size_t i : copied_) flats_[i].lerp_(groups_[i].object->weights(), share);
}

bool WeightCopy::is_finite() const {
  for (size_t i = 0; i < flats_.size(); ++i) {
    if (groups_[i].object->frozen()) continue;
    const Tensor flat = to_host(flats_[i]);
    if (!std::isfinite(kernels::sum_of_squares(span_of(flat).data(), flat.numel()))) return false;
  }
  return true;
}

void WeightCopy::exchange(const State& state) {
  for (size_t i = 0; i < flats_.size(); ++i) {
    if (!groups_[i].object->frozen()) exchange_tensor(state, groups_[i].path, flats_[i]);
  }
}

}  // namespace xtrain
