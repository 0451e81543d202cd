#pragma once

#include "xtrain/nn/parameters.h"

namespace xtrain {

// What a run on the CPU needs whatever its batches are, in bytes. A batch that does not fit beside
// it is done in slices.
struct MemoryEstimate {
  // `copies` is how many copies training keeps of each weight that learns.
  MemoryEstimate(const ParameterGroups& groups, int copies);

  // Logs an estimate that is large enough to matter. Throws an InputError, with the advice of the
  // weights' owners, if what is not yet allocated is more than `available`.
  void expect_to_fit(size_t available = available_memory()) const;

  double weights = 0;
  double training = 0;
  double evaluation = 0;  // Matrices are packed for it.
  std::string advice;
};

}  // namespace xtrain
