#include "xtrain/base/threads.h"

#include "xtrain/base/cpu_quota.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace xtrain {
namespace {

std::atomic<int> chosen_thread_count = 0;

}  // namespace

int thread_count() {
  if (chosen_thread_count > 0) return chosen_thread_count;
  cpu_set_t usable;
  const int cpus = sched_getaffinity(0, sizeof(usable), &usable) == 0 ? CPU_COUNT(&usable) : 1;
  // Rounded down: threads that wait for each other suffer when one is put to sleep.
  return static_cast<int>(std::clamp<double>(cpu_quota().value_or(cpus), 1, cpus));
}

void set_thread_count(int count) { chosen_thread_count = count; }

void run_on_threads(size_t count, const std::function<void(size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto take_jobs = [&] {
    for (size_t i = next++; i < count; i = next++) {
      try {
        work(i);
      } catch (...) {
        failures[i] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<size_t>(count, thread_count())) {
      others.emplace_back(take_jobs);
    }
    take_jobs();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace xtrain
