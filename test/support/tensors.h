#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <gtest/gtest.h>

#include "xtrain/base/random.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::test {

// Uniform in [-1, 1).
inline Tensor random_tensor(at::IntArrayRef shape, Random& random) {
  Tensor x = at::empty(shape, at::kFloat);
  for (float& value : span_of(x)) value = static_cast<float>((2 * random.uniform()) - 1);
  return x;
}

// The tolerance is relative to the largest expected magnitude, if that is above 1.
inline testing::AssertionResult close_to(const Tensor& actual, const Tensor& expected,
                                         double tolerance = 1e-5) {
  if (actual.sizes() != expected.sizes()) {
    return testing::AssertionFailure() << "sizes " << actual.sizes() << " and " << expected.sizes();
  }
  const auto error = actual.sub(expected).abs().max().item<double>();
  if (error <= tolerance * std::max(1.0, expected.abs().max().item<double>())) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "off by " << error;
}

template <class Work>
auto with_kernels(Kernels kernels, const Work& work) {
  struct Restorer {
    Kernels before = chosen_kernels();
    ~Restorer() { choose_kernels(before); }
  } const restorer;
  choose_kernels(kernels);
  return work();
}

// By name, those of all that was built and is trained.
inline std::map<std::string, Tensor> loss_and_gradients(const Context& context,
                                                        const std::function<Tensor()>& compute) {
  ParameterGroups groups = parameter_groups(context);
  std::erase_if(groups, [](const auto& group) {
    return group.object->frozen() || group.path.ends_with(".calibration");
  });
  for (const auto& group : groups) group.object->start_training();
  const Tensor loss = compute();
  loss.backward();
  std::map<std::string, Tensor> found{{"loss", loss.detach()}};
  for (const auto& group : groups) {
    for (const Parameter& parameter : group.object->parameters()) {
      found[join_path(group.path, parameter.name)] = parameter.tensor.grad().clone();
    }
    group.object->gradients().zero_();
  }
  return found;
}

}  // namespace xtrain::test
