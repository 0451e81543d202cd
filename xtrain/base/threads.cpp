#include "xtrain/base/threads.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <thread>
#include <vector>

#include "xtrain/base/control_groups.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::atomic<int> chosen_thread_count = 0;

int usable_cpus() {
  cpu_set_t usable;
  const int cpus = sched_getaffinity(0, sizeof(usable), &usable) == 0 ? CPU_COUNT(&usable) : 1;
  // Rounded down: threads that wait for each other suffer when one is put to sleep.
  return static_cast<int>(std::clamp<double>(cpu_quota().value_or(cpus), 1, cpus));
}

}  // namespace

int default_thread_count(int processes) {
  const int share = std::max(1, usable_cpus() / processes);
  const char* variable = std::getenv("OMP_NUM_THREADS");
  if (variable == nullptr || *variable == '\0') return share;
  // The variable may list a count for each level of nesting. OpenMP itself warns of an invalid
  // value.
  const int asked = parse_number<int>(trim(split(variable, ',').front())).value_or(0);
  return asked > 0 ? std::min(asked, share) : share;
}

int thread_count() {
  return chosen_thread_count > 0 ? chosen_thread_count.load() : default_thread_count();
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
