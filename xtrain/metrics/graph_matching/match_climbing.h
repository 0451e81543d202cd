#pragma once

#include "xtrain/metrics/graph_matching/match_problem.h"

namespace xtrain {

// Swaps the columns of two rows for as long as that gains and the budget lasts. Gives the matches
// at the top.
int climb(const MatchProblem& problem, VariableMapping mapping, StepBudget& budget);

}  // namespace xtrain
