#pragma once

#include <vector>
#include "xtrain/metrics/graph_matching/match_problem.h"

namespace xtrain {

// A Lagrangian upper bound, as is used to align networks. Each link's gain is shared between its
// two cells, and a cell may take its share whether or not the other is chosen, which leaves only
// assignment problems. Any sharing gives a bound; subgradient steps look for a low one.
class MatchRelaxation {
 public:
  // It charges its steps to the budget, but does not stop when that runs out.
  MatchRelaxation(const MatchProblem& problem, StepBudget& budget);

  // The lowest upper bound so far.
  int bound() const;
  // The best mapping under the present shares, and so a good start for hill climbing.
  const VariableMapping& mapping() const { return mapping_; }

  // Takes one subgradient step. `known` is a number of matches that some mapping reaches.
  void tighten(int known);

 private:
  double share(size_t link, size_t cell) const;
  void choose_links(size_t cell);
  void choose_cells();
  std::vector<size_t> assign(std::span<const double> profits, size_t size);

  const MatchProblem& problem_;
  StepBudget& budget_;
  std::vector<double> shifts_;              // By link: what its first cell has beyond a half.
  std::vector<double> profits_;             // By cell: its gain and the shares that it takes.
  std::vector<std::vector<size_t>> taken_;  // By cell: the links of those shares.
  VariableMapping mapping_;
  double value_ = 0;
  double lowest_;
  double step_ = 1;
  int stalls_ = 0;
};

}  // namespace xtrain
