#pragma once

#include <functional>
#include <vector>

#include "xtrain/nn/packing.h"

// Trades time for memory in training (Chen et al., 2016).
namespace xtrain::ops {

using Recomputable = std::function<Tensor(const std::vector<Tensor>& inputs, Pass& pass)>;

// The result of `compute`, of which only the inputs are kept. The backward pass runs it again, with
// the same dropout. All that it reads and that has a gradient must be a parameter or among the
// `inputs`, which may be undefined. `rows` are those that it works on.
Tensor recomputed(const std::vector<Tensor>& inputs, const Packing& rows, Pass& pass,
                  const Recomputable& compute);

// Whether this thread is in the backward pass of such a piece. A parameter's gradient need not be
// complete at its end, as it is at the end of a whole backward pass.
bool is_recomputing();

}  // namespace xtrain::ops
