#include "xtrain/metrics/match_climbing.h"

#include <utility>

namespace xtrain {
namespace {

// The matches in which either row has a part.
int matches_around(const MatchProblem& problem, const VariableMapping& mapping, size_t row,
                   size_t other_row) {
  const size_t first = problem.cell_at(row, mapping[row]);
  int sum = 0;
  for (const size_t cell : {first, problem.cell_at(other_row, mapping[other_row])}) {
    sum += problem.gain(cell);
    for (const size_t index : problem.links_at(cell)) {
      const MatchProblem::Link& link = problem.links()[index];
      const size_t far = link.other_than(cell);
      // A link between the two rows counts once.
      if (far != first && problem.chooses(mapping, far)) sum += link.gain;
    }
  }
  return sum;
}

bool swap_if_better(const MatchProblem& problem, VariableMapping& mapping, size_t a, size_t b) {
  if (!problem.is_useful(problem.cell_at(a, mapping[b])) &&
      !problem.is_useful(problem.cell_at(b, mapping[a]))) {
    return false;
  }
  const int before = matches_around(problem, mapping, a, b);
  std::swap(mapping[a], mapping[b]);
  if (matches_around(problem, mapping, a, b) > before) return true;
  std::swap(mapping[a], mapping[b]);
  return false;
}

}  // namespace

int climb(const MatchProblem& problem, VariableMapping mapping) {
  for (bool rising = true; std::exchange(rising, false);) {
    for (size_t a = 0; a < problem.size(); ++a) {
      for (size_t b = 0; b < a; ++b) rising |= swap_if_better(problem, mapping, a, b);
    }
  }
  return problem.matches(mapping);
}

}  // namespace xtrain
