#pragma once

#include "xtrain/metrics/graph_matching/match_problem.h"

namespace xtrain {

// Narrows `bounds` by solving an integer program with HiGHS, which closes them unless it would take
// more than `max_nodes` nodes of branch and bound, or more work than is allowed for so many.
MatchBounds solve_matching(const MatchProblem& problem, MatchBounds bounds, int max_nodes);

}  // namespace xtrain
