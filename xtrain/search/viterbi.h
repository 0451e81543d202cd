#pragma once

#include "xtrain/kernels/rows.h"
#include "xtrain/text/token.h"

namespace xtrain {

// The labels with the highest sum of scores and transitions, which are laid out as for
// ops::crf_log_probs().
Tokens best_labels(kernels::ConstRows scores, size_t rows, kernels::ConstRows transitions,
                   Token labels);

}  // namespace xtrain
