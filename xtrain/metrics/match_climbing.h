#pragma once

#include "xtrain/metrics/match_problem.h"

namespace xtrain {

// Swaps the columns of two rows for as long as that gains. Gives the matches at the top.
int climb(const MatchProblem& problem, VariableMapping mapping);

}  // namespace xtrain
