#pragma once

#include <vector>

#include "xtrain/data/batch.h"

namespace xtrain {

// Deals a batch's sentences into `count` batches with about as many tokens each. If there are too
// few sentences, the last ones are empty.
std::vector<Batch> slice_batch(const Batch& batch, size_t count);

}  // namespace xtrain
