#include "xtrain/nn/thread_settings.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <omp.h>
#include <utility>

namespace xtrain {
namespace {

thread_local ThreadSettings current_settings;

ThreadSettings with_some_cache(ThreadSettings settings, ops::PackedWeightCache& cache) {
  if (settings.packed_weights == nullptr) settings.packed_weights = &cache;
  return settings;
}

}  // namespace

const ThreadSettings& thread_settings() { return current_settings; }

SettingsScope::SettingsScope(const ThreadSettings& settings) : outer_(current_settings) {
  if (settings.device && !settings.device->is_cpu() && settings.device != outer_.device)
    device_guard_.reset_device(*settings.device);
  if (settings.flushes_denormals && !outer_.flushes_denormals) {
    std::fegetenv(&outer_arithmetic_.emplace());
    at::globalContext().setFlushDenormal(true);
  }
  current_settings = settings;
}

SettingsScope::~SettingsScope() {
  current_settings = outer_;
  if (outer_arithmetic_) std::fesetenv(&*outer_arithmetic_);
}

// OpenMP keeps the count for each thread. at::set_num_threads() would change it for later threads
// too.
ThreadCountScope::ThreadCountScope(std::optional<int> count) : outer_(at::get_num_threads()) {
  omp_set_num_threads(count.value_or(outer_));
}

ThreadCountScope::~ThreadCountScope() { omp_set_num_threads(outer_); }

InferenceScope::InferenceScope() : settings_(with_some_cache(thread_settings(), own_cache_)) {}

}  // namespace xtrain
