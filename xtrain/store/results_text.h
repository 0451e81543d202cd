#pragma once

#include "xtrain/store/results.h"

namespace xtrain {

// What save_results() writes.
std::string results_text(const Results& results);

}  // namespace xtrain
