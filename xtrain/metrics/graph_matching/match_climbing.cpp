#include "xtrain/metrics/graph_matching/match_climbing.h"

#include <utility>

namespace xtrain {
namespace {

constexpr size_t kStepsPerLink = 4;  // Links lie scattered in memory.

// The matches in which either row has a part.
int matches_around(const MatchProblem& problem, const VariableMapping& mapping, size_t row,
                   size_t other_row, StepBudget& budget) {
  const size_t first = problem.cell_at(row, mapping[row]);
  int sum = 0;
  for (const size_t cell : {first, problem.cell_at(other_row, mapping[other_row])}) {
    sum += problem.gain(cell);
    budget.spend(kStepsPerLink * (1 + problem.links_at(cell).size()));
    for (const size_t index : problem.links_at(cell)) {
      const MatchProblem::Link& link = problem.links()[index];
      const size_t far = link.other_than(cell);
      // A link between the two rows counts once.
      if (far != first && problem.chooses(mapping, far)) sum += link.gain;
    }
  }
  return sum;
}

bool swap_if_better(const MatchProblem& problem, VariableMapping& mapping, size_t a, size_t b,
                    StepBudget& budget) {
  if (!problem.is_useful(problem.cell_at(a, mapping[b])) &&
      !problem.is_useful(problem.cell_at(b, mapping[a]))) {
    return false;
  }
  const int before = matches_around(problem, mapping, a, b, budget);
  std::swap(mapping[a], mapping[b]);
  if (matches_around(problem, mapping, a, b, budget) > before) return true;
  std::swap(mapping[a], mapping[b]);
  return false;
}

}  // namespace

int climb(const MatchProblem& problem, VariableMapping mapping, StepBudget& budget) {
  for (bool rising = true; std::exchange(rising, false);) {
    for (size_t a = 0; a < problem.size(); ++a) {
      budget.spend(a);
      for (size_t b = 0; b < a && !budget.is_spent(); ++b) {
        rising |= swap_if_better(problem, mapping, a, b, budget);
      }
    }
  }
  return problem.matches(mapping);
}

}  // namespace xtrain
