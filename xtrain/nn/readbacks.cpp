#include "xtrain/nn/readbacks.h"

#include <ATen/ops/empty.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace xtrain {

void Readbacks::add(int64_t step, const Tensor& numbers, Use use) {
  const Tensor on_host =
      at::empty(numbers.sizes(), at::TensorOptions(at::kDouble).pinned_memory(numbers.is_cuda()));
  on_host.copy_(numbers.to(at::kDouble), /*non_blocking=*/true);
  Entry& entry = queue_.emplace_back(step, on_host, std::move(use));
  if (!numbers.is_cpu()) {
    const c10::Device device = numbers.device();
    entry.arrival.emplace(device.type())
        .record(c10::impl::VirtualGuardImpl(device.type()).getStream(device));
  } else if (queue_.size() == 1) {
    settle();
  }
}

void Readbacks::settle(int64_t step) {
  while (!queue_.empty() && queue_.front().step <= step) {
    const Entry entry = std::move(queue_.front());
    queue_.pop_front();
    if (entry.arrival) entry.arrival->synchronize();
    entry.use(std::span(entry.on_host.const_data_ptr<double>(), entry.on_host.numel()));
  }
}

}  // namespace xtrain
