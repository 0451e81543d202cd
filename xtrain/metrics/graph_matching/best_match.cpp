#include "xtrain/metrics/graph_matching/best_match.h"

#include <algorithm>
#include <numeric>
#include "xtrain/base/random.h"
#include "xtrain/metrics/graph_matching/match_climbing.h"
#include "xtrain/metrics/graph_matching/match_relaxation.h"
#include "xtrain/metrics/graph_matching/match_solver.h"

namespace xtrain {
namespace {

constexpr int kClimbingStarts = 5;
constexpr int kRoundsPerClimb = 5;
// The step budget: about a second's worth, and as much again for each thousand rounds.
constexpr size_t kStepsOfClimbing = 400'000'000;
constexpr size_t kStepsPerRound = 400'000;

}  // namespace

MatchBounds best_match(const MatchProblem& problem, MatchEffort effort) {
  StepBudget budget(kStepsOfClimbing + (kStepsPerRound * effort.rounds));
  MatchRelaxation relaxation(problem, budget);
  MatchBounds bounds{climb(problem, relaxation.mapping(), budget), relaxation.bound()};

  // The first start is the identity, so that at any effort a graph matches all of itself.
  VariableMapping start(problem.size());
  std::iota(start.begin(), start.end(), 0);
  Random random;
  for (int i = 0; i < kClimbingStarts && !bounds.closed(); ++i) {
    bounds.lower = std::max(bounds.lower, climb(problem, start, budget));
    random.shuffle(std::span(start));
  }

  for (int round = 1; round <= effort.rounds && !bounds.closed() && !budget.is_spent(); ++round) {
    relaxation.tighten(bounds.lower);
    const int found = round % kRoundsPerClimb == 0 ? climb(problem, relaxation.mapping(), budget)
                                                   : problem.matches(relaxation.mapping());
    bounds = {std::max(bounds.lower, found), relaxation.bound()};
  }

  if (effort.solver_nodes == 0) return bounds;
  return solve_matching(problem, bounds, effort.solver_nodes);
}

}  // namespace xtrain
