#include "xtrain/store/weight_copy.h"

#include <algorithm>
#include <cmath>

#include "xtrain/kernels/update.h"

namespace xtrain {

WeightCopy::WeightCopy(ParameterGroups groups) : WeightCopy(std::move(groups), true) {}

WeightCopy WeightCopy::alias(ParameterGroups groups) { return {std::move(groups), false}; }

WeightCopy::WeightCopy(ParameterGroups groups, bool copying) : groups_(std::move(groups)) {
  for (const auto& group : groups_) {
    const Tensor& weights = group.object->weights();
    flats_.push_back(copying ? weights.clone() : weights);
  }
}

void WeightCopy::capture() const {
  for (size_t i = 0; i < flats_.size(); ++i) flats_[i].copy_(groups_[i].object->weights());
}

void WeightCopy::restore() const {
  for (size_t i = 0; i < flats_.size(); ++i) groups_[i].object->weights().copy_(flats_[i]);
}

void WeightCopy::swap() const {
  for (size_t i = 0; i < flats_.size(); ++i) {
    std::ranges::swap_ranges(span_of(flats_[i]), span_of(groups_[i].object->weights()));
  }
}

void WeightCopy::move_towards_weights(double share) const {
  for (size_t i = 0; i < flats_.size(); ++i) flats_[i].lerp_(groups_[i].object->weights(), share);
}

bool WeightCopy::is_finite() const {
  return std::ranges::all_of(flats_, [](const Tensor& flat) {
    return std::isfinite(kernels::sum_of_squares(span_of(flat).data(), flat.numel()));
  });
}

void WeightCopy::exchange(const State& state) {
  for (size_t i = 0; i < flats_.size(); ++i) state.field(groups_[i].path, span_of(flats_[i]));
}

}  // namespace xtrain
