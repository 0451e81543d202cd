#pragma once

#include "xtrain/kernels/rows.h"

namespace xtrain::kernels {

constexpr float kLayerNormEpsilon = 1e-5F;

struct Norm {
  float epsilon = kLayerNormEpsilon;
  bool centred = true;  // If false, the mean is taken to be 0: RMS norm.
};

// Each row of `moments` receives the mean and the inverse deviation.
void layer_norm(Block block, ConstRows x, const float* gain, const float* bias, Rows out,
                Rows moments, Norm norm = {});

// Adds to d_gain and d_bias.
void layer_norm_backward(Block block, ConstRows x, ConstRows moments, const float* gain,
                         ConstRows d_out, Rows d_x, float* d_gain, float* d_bias, Norm norm = {});

}  // namespace xtrain::kernels
