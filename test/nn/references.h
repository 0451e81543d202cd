#pragma once

#include <hwy/targets.h>

#include <functional>
#include <vector>

#include "test/support/tensors.h"

namespace xtrain::test {

using Tensors = std::vector<Tensor>;
using Operation = std::function<Tensor(const Tensors& inputs)>;

// Calls `check` with the fused kernels of each instruction set that this CPU has.
inline void on_every_instruction_set(const std::function<void()>& check) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(target);
    with_kernels(Kernels::fused, check);
  }
  hwy::SetSupportedTargetsForTest(0);
  hwy::GetChosenTarget().DeInit();
}

// The result, then the inputs' gradients for a random gradient of the result.
inline Tensors differentiate(const Operation& operation,
                             const std::vector<at::IntArrayRef>& shapes) {
  Random random(1);
  Tensors inputs;
  for (const at::IntArrayRef shape : shapes) {
    inputs.push_back(random_tensor(shape, random).set_requires_grad(true));
  }
  const Tensor result = operation(inputs);
  result.backward(random_tensor(result.sizes(), random));
  Tensors all{result.detach()};
  for (const Tensor& input : inputs) all.push_back(input.grad());
  return all;
}

// Checks a fused operation's result and gradients against its reference implementation.
inline void expect_like_reference(const std::vector<at::IntArrayRef>& shapes,
                                  const Operation& operation) {
  const Tensors expected =
      with_kernels(Kernels::aten, [&] { return differentiate(operation, shapes); });
  on_every_instruction_set([&] {
    const Tensors actual = differentiate(operation, shapes);
    for (size_t i = 0; i < expected.size(); ++i) {
      EXPECT_TRUE(close_to(actual[i], expected[i], 2e-5))
          << (i == 0 ? "the result" : "gradient " + std::to_string(i)) << " for " << shapes[0];
    }
  });
}

}  // namespace xtrain::test
