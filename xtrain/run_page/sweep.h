#pragma once

#include <span>
#include <vector>

#include "xtrain/run_page/stored_run.h"

namespace xtrain {

// The runs of one page.
struct Sweep {
  std::vector<StoredRun> runs;
  // Whether the first is the best by dev score, and so on. Different metrics are not ranked.
  bool ranked = false;
};

// Each path is a model file or a folder to search. One without a model is an InputError.
Sweep read_sweep(std::span<const Path> paths);

}  // namespace xtrain
