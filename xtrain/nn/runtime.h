#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "xtrain/nn/tensor.h"

namespace xtrain {

// Sets up the process's threads and allocator for repeatable and fast work. A program calls it
// before any tensor is made; the library itself never does.
void start_runtime(int threads);

// Every operation has a fused kernel and an ATen reference implementation. XTRAIN_KERNELS chooses.
enum class Kernels : uint8_t { fused, aten };

Kernels chosen_kernels();
void choose_kernels(Kernels kernels);

// Names what bit-exact results depend on: "2 threads, AVX2 kernels, LibTorch 2.14.1".
std::string describe_platform();

// Whether an operation on `x` runs its fused kernel, and not its reference implementation.
bool runs_fused(const Tensor& x);

// How many threads an operation may use: 1 inside the work of for_each_part() or for_each_job().
int64_t free_threads();

// Cuts [0, count) into at most one part per thread, each of at least `grain` items, and calls
// `work(part, begin, end)`. The cuts depend on the thread count alone, so sums over parts are
// reproducible.
int64_t count_parts(int64_t count, int64_t grain);
void for_each_part(int64_t count, int64_t grain,
                   const std::function<void(int64_t part, int64_t begin, int64_t end)>& work);

// Hands out jobs of unequal size as threads become free.
void for_each_job(int64_t count, const std::function<void(int64_t job)>& work);

}  // namespace xtrain
