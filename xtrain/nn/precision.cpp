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
  const Precision usual = device_has_bfloat16() ? Precision::bfloat16 : Precision::float32;
  const Precision asked = wish.value_or(usual);
  training_precision = asked;
  if (!compute_device().is_cpu()) {
    if (asked == Precision::int16) training_precision = usual;
  } else if (chosen_kernels() != Kernels::fused) {
    training_precision = Precision::float32;
  } else if (asked == Precision::bfloat16 && !kernels::has_fast_bfloat16()) {
    training_precision = Precision::int16;
  }
  if (training_precision != asked) {
    log::info("{} would be no faster here; training in {}", name_of(asked),
              name_of(training_precision));
  }
}

Precision chosen_precision() { return training_precision; }

kernels::MatmulPrecision training_matmul_precision() {
  if (training_precision == Precision::int16) return kernels::MatmulPrecision::int16;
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
