#pragma once

#include <array>
#include <cstdint>

#include "xtrain/kernels/dropout_mask.h"
#include "xtrain/kernels/rows.h"

namespace xtrain {

// gelu_tanh approximates GELU with a tanh, and so does geglu. geglu_exact does not.
enum class Activation : uint8_t { relu, gelu, swiglu, silu, gelu_tanh, geglu, geglu_exact };

constexpr auto names_of(Activation /*unused*/) {
  return std::array{"relu", "gelu", "swiglu", "silu", "gelu_tanh", "geglu", "geglu_exact"};
}

// These read twice as many columns as they write: SiLU or GELU of the first half, times the
// second half.
constexpr bool is_gated(Activation activation) {
  return activation == Activation::swiglu || activation == Activation::geglu ||
         activation == Activation::geglu_exact;
}

constexpr bool uses_silu(Activation activation) {
  return activation == Activation::silu || activation == Activation::swiglu;
}

namespace kernels {

// out = dropout(activation(x + bias)). The block's width is that of `out`.
void activate(Block block, Activation activation, ConstRows x, const float* bias,
              const DropoutMask& mask, Rows out);

// `saved` is x, except for ReLU, whose output is enough. Adds to d_bias.
void activate_backward(Block block, Activation activation, ConstRows saved, const float* bias,
                       const DropoutMask& mask, ConstRows d_out, Rows d_x, float* d_bias);

}  // namespace kernels
}  // namespace xtrain
