#pragma once

#include <array>
#include <cstdint>

#include "xtrain/kernels/dropout_mask.h"
#include "xtrain/kernels/rows.h"

namespace xtrain {

// SwiGLU reads twice as many columns as it writes: silu(first half) * second half.
enum class Activation : uint8_t { relu, gelu, swiglu };

constexpr auto names_of(Activation /*unused*/) { return std::array{"relu", "gelu", "swiglu"}; }

namespace kernels {

// out = dropout(activation(x + bias)). The block's width is that of `out`.
void activate(Block block, Activation activation, ConstRows x, const float* bias,
              const DropoutMask& mask, Rows out);

// `saved` is the output for ReLU, whose zeros tell all, and else x. Adds to d_bias.
void activate_backward(Block block, Activation activation, ConstRows saved, const float* bias,
                       const DropoutMask& mask, ConstRows d_out, Rows d_x, float* d_bias);

}  // namespace kernels
}  // namespace xtrain
