#pragma once

#include "xtrain/metrics/graph_matching/match_problem.h"

namespace xtrain {

// Work is counted, never timed, so that every run gives the same bounds.
struct MatchEffort {
  int rounds = 0;        // Rounds of tightening the relaxation.
  int solver_nodes = 0;  // Nodes of branch and bound.
};

// Hill climbing, then the relaxation, then the solver, each only while the bounds are open.
MatchBounds best_match(const MatchProblem& problem, MatchEffort effort);

}  // namespace xtrain
