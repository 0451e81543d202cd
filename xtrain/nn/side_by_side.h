#pragma once

#include <cstdint>
#include <functional>

#include "xtrain/nn/tensor.h"

namespace xtrain::ops {

// The sum of the scalar losses of `count` networks that share no weight. Each runs on one thread,
// forwards and backwards, which is far faster than sharing every operation of a small network.
Tensor sum_side_by_side(int64_t count, const std::function<Tensor(int64_t)>& loss_of);

// From now on the networks take turns. For a process that watches gradients as they are completed.
void keep_backward_passes_on_one_thread();

}  // namespace xtrain::ops
