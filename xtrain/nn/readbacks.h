#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/Event.h>

#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <span>

#include "xtrain/nn/tensor.h"

namespace xtrain {

// A queue of asynchronous copies from the device, such as losses, each with a callback that uses
// the numbers. Reading one waits only for the work that was queued before it, so the device stays
// busy.
class Readbacks {
 public:
  using Use = std::function<void(std::span<const double>)>;

  // Queues a copy. Callbacks run in the order of adding: at once, if the numbers are on the CPU and
  // the queue is empty.
  void add(int64_t step, const Tensor& numbers, Use use);
  // Waits for the copies of this step and earlier ones, and runs their callbacks.
  void settle(int64_t step = std::numeric_limits<int64_t>::max());
  bool empty() const { return queue_.empty(); }

 private:
  struct Entry {
    int64_t step;
    Tensor on_host;
    Use use;
    std::optional<c10::Event> arrival{};
  };

  std::deque<Entry> queue_;
};

}  // namespace xtrain
