#include "xtrain/nn/adapted_linear.h"

#include <ATen/ops/cat.h>

#include <cmath>

namespace xtrain::nn {

AdaptedLinear::AdaptedLinear(const Place& place, int64_t inputs, int64_t outputs, int64_t count,
                             Bias has_bias)
    : base_(place.scope, inputs, outputs, count, has_bias) {
  if (!place.adapters) return;
  const auto& [scope, rank, scale] = *place.adapters;
  scale_ = scale;
  down_ = scope.declare("down", {count * rank, inputs}, {.spread = 1 / std::sqrt(inputs)});
  for (int64_t i = 0; i < count; ++i)
    ups_.push_back(scope.declare(fmt::format("up_{}", i), {outputs, rank}, {}));
}

Tensor AdaptedLinear::adapt(const Tensor& result, const Tensor& x) const {
  if (ups_.empty()) return result;
  const std::vector<Tensor> narrow = ops::linear(x, down_).mul(scale_).chunk(std::ssize(ups_), 1);
  std::vector<Tensor> changes;
  for (size_t i = 0; i < ups_.size(); ++i) changes.push_back(ops::linear(narrow[i], ups_[i]));
  return result.add(changes.size() == 1 ? changes[0] : at::cat(changes, 1));
}

}  // namespace xtrain::nn
