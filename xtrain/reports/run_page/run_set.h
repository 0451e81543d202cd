#pragma once

#include <span>
#include <vector>

#include "xtrain/reports/run_page/stored_run.h"

namespace xtrain {

// The runs of one page.
struct RunSet {
  std::vector<StoredRun> runs;
  // Whether the first is the best by dev score, and so on. Different metrics are not ranked.
  bool ranked = false;
};

// Each path is a model file or a folder to search. One without a model is an InputError.
RunSet read_run_set(std::span<const Path> paths);

}  // namespace xtrain
