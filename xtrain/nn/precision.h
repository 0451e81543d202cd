#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include "xtrain/kernels/panel_product.h"

namespace xtrain {

// Of the factors of matrix products in training. Weights, sums and updates are always float32.
enum class Precision : uint8_t { float32, bfloat16 };
constexpr auto names_of(Precision /*unused*/) { return std::array{"float32", "bfloat16"}; }

// Without a wish, it is bfloat16 on a GPU and float32 on the CPU. Call it after choose_device().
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

// What a fused operation that begins now multiplies, in its backward pass too.
kernels::Factors current_factors();
// What training does.
kernels::Factors training_factors();

}  // namespace xtrain
