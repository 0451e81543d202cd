#pragma once

#include <c10/core/Device.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "xtrain/base/state.h"
#include "xtrain/nn/tensor.h"

// The device that holds the weights and computes. Off the CPU, every operation runs its ATen
// reference implementation.
namespace xtrain {

// `name` is cpu, cuda, cuda:N, or a LibTorch backend that a plugin has loaded. Without a number,
// the process's `place` picks a device round-robin. Throws an InputError if there is no such
// device.
c10::Device find_device(const std::string& name, int place = 0);
// Sets the device of the whole process, as find_device() finds it. Call it before building a model.
void choose_device(const std::string& name, int place = 0);
// The device of this thread's settings, or else that of the process.
c10::Device compute_device();
// Whether the device is a GPU with native bfloat16 products. CUDA emulates them slowly on other
// GPUs.
bool device_has_bfloat16();

// Copies a tensor to the device, without waiting for work that is queued there.
Tensor to_device(const Tensor& on_host, c10::Device device = compute_device());
// Contiguous float32 on the CPU: `x` itself if it is that already.
Tensor to_host(const Tensor& x);

// Seeds the device's own generator, which native dropout uses. The CPU does not need it.
void seed_device(uint64_t seed);

// State::field for a float32 tensor on any device.
void exchange_tensor(const State& state, std::string_view name, const Tensor& x);

}  // namespace xtrain
