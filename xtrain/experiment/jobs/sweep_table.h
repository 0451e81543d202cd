#pragma once

#include <span>
#include "xtrain/experiment/sweep.h"
#include "xtrain/store/results.h"

namespace xtrain {

struct SweepResult {
  const SweepPoint* point;
  Results results;
};

// A row for each setting, with the mean and deviation over its seeds; then the best run.
std::string format_sweep(std::span<const SweepResult> runs);
// A row for each run.
std::string sweep_as_csv(std::span<const SweepResult> runs);

}  // namespace xtrain
