#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "xtrain/nn/tensor.h"

namespace xtrain {

// Tunes the whole process, its threads and its allocator, for repeatable and fast work. It is for a
// program to call, before any tensor is made; the library itself never does.
void start_runtime(int threads);

// Every operation has two implementations. XTRAIN_KERNELS chooses, by these names.
enum class Kernels : uint8_t { fused, aten };

Kernels chosen_kernels();
void choose_kernels(Kernels kernels);

// All that the last bits of a result depend on: "2 threads, AVX2 kernels, LibTorch 2.14.1".
std::string describe_platform();

// Whether an operation on `x` runs our kernel or its ATen twin.
bool runs_fused(const Tensor& x);

// Those that an operation may use: 1 inside the work of the next two functions.
int64_t free_threads();

// Cuts [0, count) into at most one part per thread, each of at least `grain` items, and calls
// `work(part, begin, end)`. The cuts depend on the thread count alone, so sums over parts repeat.
int64_t count_parts(int64_t count, int64_t grain);
void for_each_part(int64_t count, int64_t grain,
                   const std::function<void(int64_t part, int64_t begin, int64_t end)>& work);

// Hands out jobs of unequal size as threads become free.
void for_each_job(int64_t count, const std::function<void(int64_t job)>& work);

}  // namespace xtrain
