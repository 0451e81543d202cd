#include "xtrain/nn/device.h"

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <mutex>

#include "xtrain/base/error.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain {
namespace {

c10::Device chosen_device = c10::kCPU;

c10::Device parse_device(const std::string& name) {
  try {
    const c10::Device device(name);
    if (name == "cpu" || device.is_cuda() || device.is_privateuseone()) return device;
  } catch (const c10::Error&) {  // NOLINT(bugprone-empty-catch): it is reported below.
  }
  throw InputError("--device takes cpu, cuda or cuda:N, got '{}'", name);
}

}  // namespace

c10::Device find_device(const std::string& name, int place) {
  c10::Device device = parse_device(name);
  if (!device.is_cpu()) {
    if (!c10::impl::hasDeviceGuardImpl(device.type())) {
      throw InputError(
          "--device {}: this xtrain was built for the CPU alone; see docs/gpu.md for a CUDA build",
          name);
    }
    const c10::impl::VirtualGuardImpl backend(device.type());
    const int count = static_cast<unsigned char>(backend.deviceCount());
    if (count == 0) {
      throw InputError("--device {}: no GPU was found; check nvidia-smi and CUDA_VISIBLE_DEVICES",
                       name);
    }
    if (device.index() >= count) {
      throw InputError("--device {}: the GPUs are numbered from 0 to {}", name, count - 1);
    }
    if (!device.has_index()) device.set_index(static_cast<c10::DeviceIndex>(place % count));
    at::globalContext().lazyInitDevice(device.type());
    // Turn off cuDNN's attention: it makes a plan for each shape, and nearly every batch has a new
    // one.
    at::globalContext().setSDPUseCuDNN(false);
  }
  return device;
}

void choose_device(const std::string& name, int place) {
  chosen_device = find_device(name, place);
  if (chosen_device.is_cpu()) return;
  c10::impl::VirtualGuardImpl(chosen_device.type()).setDevice(chosen_device);
}

c10::Device compute_device() { return thread_settings().device.value_or(chosen_device); }

bool device_has_bfloat16() {
  if (chosen_device.is_cpu()) return false;
  // Without CUDA's headers, this is how LibTorch tells of a compute capability of 8.0 or more.
  if (chosen_device.is_cuda()) {
    const at::CUDAHooksInterface& cuda = at::detail::getCUDAHooks();
    return cuda.hasROCM() || cuda.supportsBFloat16ConvolutionWithCuDNNv8();
  }
  try {
    const c10::impl::VirtualGuardImpl backend(chosen_device.type());
    const uint64_t types =
        backend.getDeviceCapability(chosen_device).capability_data.capability_bits;
    return ((types >> c10::kIndex_BFloat16) & 1) != 0;
  } catch (const c10::Error&) {  // The backend does not say.
    return false;
  }
}

Tensor to_device(const Tensor& on_host, c10::Device device) {
  // Pin the memory: a copy from pageable memory would wait for the device's earlier work.
  return (device.is_cuda() ? on_host.pin_memory() : on_host)
      .to(device, on_host.scalar_type(), /*non_blocking=*/true);
}

Tensor to_host(const Tensor& x) { return x.to(at::kCPU, at::kFloat).contiguous(); }

void seed_device(uint64_t seed) {
  if (chosen_device.is_cpu()) return;
  at::Generator generator = at::globalContext().defaultGenerator(chosen_device);
  const std::scoped_lock lock(generator.mutex());
  generator.set_current_seed(seed);
}

void exchange_tensor(const State& state, std::string_view name, const Tensor& x) {
  if (x.is_cpu()) return state.field(name, span_of(x));
  if (state.restoring()) {
    const Tensor copy = to_host(x);
    state.field(name, span_of(copy));
    x.copy_(copy);
  } else {
    state.device_field(name, [x, copy = Tensor()]() mutable { return span_of(copy = to_host(x)); });
  }
}

}  // namespace xtrain
