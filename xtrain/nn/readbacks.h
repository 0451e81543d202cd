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

// Numbers on their way from a device, each with what is to be done with them. Reading them waits
// only for the work that was queued before them, so the device need never run dry.
class Readbacks {
 public:
  using Use = std::function<void(std::span<const double>)>;

  // They are used in the order of adding: at once, if they are on the CPU and nothing is before
  // them.
  void add(int64_t step, const Tensor& numbers, Use use);
  // Uses those of this step and earlier ones.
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
