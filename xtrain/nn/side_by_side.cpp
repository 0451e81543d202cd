#include "xtrain/nn/side_by_side.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <atomic>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::ops {
namespace {

std::atomic<bool> backward_stays_on_one_thread = false;

}  // namespace

void keep_backward_passes_on_one_thread() { backward_stays_on_one_thread = true; }

Tensor sum_side_by_side(int64_t count, const std::function<Tensor(int64_t)>& loss_of) {
  std::vector<Tensor> losses(count);
  if (count == 1 || backward_stays_on_one_thread || !compute_device().is_cpu()) {
    for (int64_t i = 0; i < count; ++i) losses[i] = loss_of(i);
    return at::stack(losses).sum();
  }
  const bool wants_gradients = c10::GradMode::is_enabled();
  const kernels::MatmulPrecision precision = current_matmul_precision();
  for_each_job(count, [&](int64_t i) {
    const c10::AutoGradMode mode(wants_gradients);
    std::optional<MixedPrecision> mixed;
    if (current_matmul_precision() != precision) mixed.emplace();
    losses[i] = loss_of(i);
  });
  Tensor sum = at::stack(losses).sum().detach();
  if (!losses[0].requires_grad()) return sum;
  // The networks' graphs are not joined to the result's, which gets a leaf of its own instead.
  return with_gradient(sum, {at::zeros({}).requires_grad_()}, [losses](const Tensor& d_sum) {
    for_each_job(std::ssize(losses), [&](int64_t i) { losses[i].backward(d_sum); });
    return std::vector<Tensor>(1);
  });
}

}  // namespace xtrain::ops
