#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/GradMode.h>
#include <cfenv>
#include <optional>

#include "xtrain/nn/products.h"

namespace xtrain {

// How one thread computes. These are not global, so that models of different precision, or on
// different devices, can run side by side. The threads that help with an operation take on the
// settings of the one that asked for it.
struct ThreadSettings {
  ops::PackedWeightCache* packed_weights = nullptr;
  // Overrides the device that choose_device() gave the process.
  std::optional<c10::Device> device{};
  // Denormal numbers count as zero, as start_runtime() arranges for a whole process.
  bool flushes_denormals = false;

  bool operator==(const ThreadSettings&) const = default;
};

const ThreadSettings& thread_settings();

// Gives this thread other settings for as long as it lives, and then leaves it as it was.
class SettingsScope {
 public:
  explicit SettingsScope(const ThreadSettings& settings);
  SettingsScope(const SettingsScope&) = delete;
  SettingsScope& operator=(const SettingsScope&) = delete;
  ~SettingsScope();

 private:
  ThreadSettings outer_;
  std::optional<std::fenv_t> outer_arithmetic_;
  c10::OptionalDeviceGuard device_guard_;
};

// While it lives, this thread's operations use `count` threads, if a count is given.
class ThreadCountScope {
 public:
  explicit ThreadCountScope(std::optional<int> count);
  ThreadCountScope(const ThreadCountScope&) = delete;
  ThreadCountScope& operator=(const ThreadCountScope&) = delete;
  ~ThreadCountScope();

 private:
  int outer_;
};

// While it lives, this thread computes no gradients and promises that no weight changes, so that
// each is packed once. It brings a cache of its own, unless the thread has one.
class InferenceScope {
 public:
  InferenceScope();

 private:
  c10::NoGradGuard no_grad_;
  ops::PackedWeightCache own_cache_;
  SettingsScope settings_;
};

}  // namespace xtrain
