#pragma once

#include <c10/core/Device.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "xtrain/base/state.h"
#include "xtrain/nn/tensor.h"

// Where the weights lie and the work is done. Away from the CPU, the ATen twins do all of it.
namespace xtrain {

// `name` is cpu, cuda, cuda:N, or a LibTorch backend that a plugin has loaded. Without a number,
// processes take the devices in turn by their `place`. Throws an InputError if there is no such
// one.
c10::Device find_device(const std::string& name, int place = 0);
// Makes that the device of the whole process, which trains on it. Call it before building a model.
void choose_device(const std::string& name, int place = 0);
// The device of this thread's settings, or else that of the process.
c10::Device compute_device();
// Whether it is a GPU that multiplies bfloat16 itself. CUDA emulates it on the others, slowly.
bool device_has_bfloat16();

// A copy that waits for no work on the device.
Tensor to_device(const Tensor& on_host, c10::Device device = compute_device());
// Contiguous float32 on the CPU: `x` itself if it is that already.
Tensor to_host(const Tensor& x);

// For native dropout. The CPU has no use for it.
void seed_device(uint64_t seed);

// State::field for a float32 tensor on any device.
void exchange_tensor(const State& state, std::string_view name, const Tensor& x);

}  // namespace xtrain
