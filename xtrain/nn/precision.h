#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include "xtrain/kernels/panel_product.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// The precision of the inputs of matrix products in training. Weights, sums and updates are always
// float32.
enum class Precision : uint8_t { float32, bfloat16, int16 };
constexpr auto names_of(Precision /*unused*/) { return std::array{"float32", "bfloat16", "int16"}; }
inline const char* name_of(Precision precision) {
  return names_of(precision).at(static_cast<size_t>(precision));
}

// Sets the training precision. The default is bfloat16 on a GPU that has it, and else float32. The
// two 16-bit types stand in for each other. Call it after choose_device().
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

// Whether a MixedPrecision lives on this thread.
bool is_precision_mixed();

// Casts `x` as a product under MixedPrecision would, so that many products can share one copy.
Tensor as_factor(const Tensor& x);
// Clears autocast's cache. Call it between a pass without gradients and one with them: some
// LibTorch releases would reuse the first's copies of the weights, through which no gradient flows.
void forget_cast_weights();

// The precision of the products of a fused operation that begins now, and of its backward pass.
kernels::MatmulPrecision current_matmul_precision();
// The precision of matrix products in training.
kernels::MatmulPrecision training_matmul_precision();

}  // namespace xtrain
