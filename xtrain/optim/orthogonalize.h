#pragma once

#include "xtrain/nn/tensor.h"

namespace xtrain {

// Pushes a matrix's singular values towards 1 with Newton-Schulz steps.
Tensor orthogonalize(const Tensor& matrix, int steps = 5);

}  // namespace xtrain
