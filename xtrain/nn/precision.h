#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include "xtrain/kernels/panel_product.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// Of the factors of matrix products in training. Weights, sums and updates are always float32.
enum class Precision : uint8_t { float32, bfloat16 };
constexpr auto names_of(Precision /*unused*/) { return std::array{"float32", "bfloat16"}; }

// Without a wish, it is bfloat16 on a GPU that has it, and else float32. Call it after
// choose_device().
void choose_precision(std::optional<Precision> wish);
Precision chosen_precision();

// While it lives, this thread's forward passes have the chosen precision.
class MixedPrecision {
 public:
  MixedPrecision();
  MixedPrecision(const MixedPrecision&) = delete;
  MixedPrecision& operator=(const MixedPrecision&) = delete;
  ~MixedPrecision();
};

// `x` as a product under MixedPrecision would take it, so that many products can share the copy.
Tensor as_factor(const Tensor& x);
// Call it between passes without and with gradients. Some releases of LibTorch keep the first's
// copies of the weights, through which no gradient flows.
void forget_cast_weights();

// What a fused operation that begins now multiplies, in its backward pass too.
kernels::MatmulPrecision current_matmul_precision();
// What training does.
kernels::MatmulPrecision training_matmul_precision();

}  // namespace xtrain
