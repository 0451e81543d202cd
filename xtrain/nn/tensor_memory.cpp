#include "xtrain/nn/tensor_memory.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/alignment.h>
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace xtrain {
namespace {

// Freed memory stays with the process, so available memory is checked only when tensors reach a new
// peak, and with this much headroom. As much again is left for allocations other than tensors.
constexpr size_t kMemoryAskedAhead = size_t{32} << 20;

std::atomic<size_t> tensor_bytes = 0;

class LimitedAllocator final : public c10::Allocator {
 public:
  void limit_by(std::function<size_t()> available) {
    available_ = std::move(available);
    granted_ = most_available_ = 0;
  }

  c10::DataPtr allocate(size_t size) override {
    if (size == 0) return {nullptr, nullptr, &release, c10::kCPU};
    void* block = may_grow_by(size) ? std::malloc(size + c10::gAlignment) : nullptr;
    TORCH_CHECK_WITH(OutOfMemoryError, block != nullptr,
                     fmt::format("out of memory: {} MB are in use, and {} MB more are not free",
                                 tensor_bytes / 1'000'000, 1 + (size / 1'000'000)));
    tensor_bytes += malloc_usable_size(block);
    // posix_memalign() would pass by malloc's caches, and slow each step of decoding.
    const size_t gap = c10::gAlignment - (reinterpret_cast<uintptr_t>(block) % c10::gAlignment);
    auto* data = static_cast<uint8_t*>(block) + gap;
    data[-1] = static_cast<uint8_t>(gap);
    return {data, data, &release, c10::kCPU};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &release; }

  void copy_data(void* to, const void* from, size_t size) const override {
    default_copy_data(to, from, size);
  }

 private:
  static void release(void* data) {
    if (data == nullptr) return;
    auto* block = static_cast<uint8_t*>(data);
    block -= block[-1];
    tensor_bytes -= malloc_usable_size(block);
    std::free(block);
  }

  bool may_grow_by(size_t size) {
    const size_t used = tensor_bytes;
    if (used + size <= granted_) return true;
    const std::scoped_lock lock(mutex_);
    const size_t held = std::max<size_t>(granted_, used);
    if (used + size <= held) return true;
    // The system counts pages that were granted but not yet written as free, hence the second test.
    const size_t available = available_();
    most_available_ = std::max(most_available_, available);
    const size_t needed = used + size + (2 * kMemoryAskedAhead);
    if (needed - held > available || needed > most_available_) return false;
    granted_ = used + size + kMemoryAskedAhead;
    return true;
  }

  std::function<size_t()> available_;
  std::atomic<size_t> granted_ = 0;
  size_t most_available_ = 0;
  std::mutex mutex_;
};

}  // namespace

void limit_tensor_memory(std::function<size_t()> available) {
  // The allocator is never destroyed, since static tensors point to it.
  static auto* const kAllocator = new LimitedAllocator;
  kAllocator->limit_by(std::move(available));
  c10::SetCPUAllocator(kAllocator);
}

}  // namespace xtrain
