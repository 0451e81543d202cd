#pragma once

#include "xtrain/metrics/graph_matching/match_problem.h"

namespace xtrain {

// Hill climbing: swaps the columns of two rows while that gains matches and the budget lasts.
// Returns the final number of matches.
int climb(const MatchProblem& problem, VariableMapping mapping, StepBudget& budget);

}  // namespace xtrain
