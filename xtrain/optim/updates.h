#pragma once

#include "xtrain/kernels/update.h"
#include "xtrain/nn/tensor.h"

// The update kernels on flat tensors, each with an ATen reference implementation. They zero the
// gradients.
namespace xtrain::ops {

double sum_of_squares(const Tensor& x);

// `largest_second` may be undefined.
void adam_update(const kernels::AdamStep& step, const Tensor& weights, const Tensor& gradients,
                 const Tensor& first, const Tensor& second, const Tensor& largest_second);

// `velocity` may be undefined.
void sgd_update(const kernels::SgdStep& step, const Tensor& weights, const Tensor& gradients,
                const Tensor& velocity);

}  // namespace xtrain::ops
