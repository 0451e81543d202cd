#pragma once

#include <cstddef>
#include <functional>

namespace xtrain {

// The share of the usable CPUs that falls to each of so many processes, or OMP_NUM_THREADS if that
// is less.
int default_thread_count(int processes = 1);

// How many threads do the work: at first, the default.
int thread_count();
void set_thread_count(int count);

// Calls `work(i)` for each i below `count`, on threads started for the purpose, and rethrows the
// exception of the lowest i. For coarse jobs; tensor operations use nn/runtime.h.
void run_on_threads(size_t count, const std::function<void(size_t)>& work);

}  // namespace xtrain
