#include "xtrain/nn/precision.h"

#include <ATen/core/Tensor.h>
#include <c10/core/ScalarType.h>

#include "xtrain/base/log.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"

// Declarations copied from <ATen/autocast_mode.h>, which would include all of ATen.
namespace at::autocast {
void set_autocast_enabled(c10::DeviceType device_type, bool enabled);
void set_autocast_dtype(c10::DeviceType device_type, c10::ScalarType dtype);
void clear_cache();
}  // namespace at::autocast

namespace xtrain {
namespace {

Precision training_precision = Precision::float32;
thread_local bool precision_is_mixed = false;

bool uses_autocast() {
  return training_precision == Precision::bfloat16 && !compute_device().is_cpu();
}

}  // namespace

void choose_precision(std::optional<Precision> wish) {
  const bool on_cpu = compute_device().is_cpu();
  training_precision =
      wish.value_or(device_has_bfloat16() ? Precision::bfloat16 : Precision::float32);
  const bool is_fast = chosen_kernels() == Kernels::fused && kernels::has_fast_bfloat16();
  if (on_cpu && training_precision == Precision::bfloat16 && !is_fast) {
    log::info("bfloat16 would be no faster on this CPU; training in float32");
    training_precision = Precision::float32;
  }
}

Precision chosen_precision() { return training_precision; }

kernels::MatmulPrecision training_matmul_precision() {
  return training_precision == Precision::bfloat16 ? kernels::MatmulPrecision::bfloat16
                                                   : kernels::MatmulPrecision::float32;
}

kernels::MatmulPrecision current_matmul_precision() {
  return precision_is_mixed ? training_matmul_precision() : kernels::MatmulPrecision::float32;
}

bool is_precision_mixed() { return precision_is_mixed; }

Tensor as_factor(const Tensor& x) {
  return precision_is_mixed && uses_autocast() ? x.to(c10::kBFloat16) : x;
}

void forget_cast_weights() {
  if (uses_autocast()) at::autocast::clear_cache();
}

MixedPrecision::MixedPrecision() {
  precision_is_mixed = true;
  if (!uses_autocast()) return;
  at::autocast::set_autocast_dtype(compute_device().type(), c10::kBFloat16);
  at::autocast::set_autocast_enabled(compute_device().type(), true);
}

MixedPrecision::~MixedPrecision() {
  precision_is_mixed = false;
  if (!uses_autocast()) return;
  at::autocast::set_autocast_enabled(compute_device().type(), false);
  forget_cast_weights();
}

}  // namespace xtrain
