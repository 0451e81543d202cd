#include "xtrain/metrics/graph_matching/match_solver.h"

#include <interfaces/highs_c_api.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include "xtrain/base/error.h"

namespace xtrain {
namespace {

constexpr double kSolverTolerance = 1e-3;

// Limits on size and work, which HiGHS's node limit does not bound. They hold for up to a thousand
// nodes, and grow in proportion beyond. Nothing can interrupt the first linear program.
constexpr int64_t kMaxSolverLinks = 4000;
// Simplex iterations times links, since an iteration takes longer the more links there are.
constexpr int64_t kSolverWork = 30'000'000;
constexpr int64_t kLinksOfSmallProgram = 500;

int64_t effort_factor(int max_nodes) { return std::max(1, max_nodes / 1000); }

// Interrupts HiGHS by what it has done, never by the time, so that every run stops at one point.
struct SimplexWork {
  // A round of cuts at the first node takes as long as so many iterations.
  static constexpr int64_t kRoundOfCuts = 500;

  int64_t most = 0;
  int64_t iterations = 0;
  int64_t rounds = 0;

  static void check(int /*type*/, const char* /*message*/, const HighsCallbackDataOut* state,
                    HighsCallbackDataIn* answer, void* self) {
    auto& work = *static_cast<SimplexWork*>(self);
    if (state->mip_node_count == 0 && state->mip_total_lp_iterations > work.iterations)
      ++work.rounds;
    work.iterations = state->mip_total_lp_iterations;
    answer->user_interrupt = work.iterations + (kRoundOfCuts * work.rounds) > work.most ? 1 : 0;
  }
};

void expect_highs(HighsInt status) {
  if (status == kHighsStatusError) throw Error("HiGHS failed on a pair of graphs");
}

// The integer program: a 0-1 variable for each link, and then one for each useful cell. HiGHS
// minimises, so gains are negative costs.
class MatchProgram {
 public:
  explicit MatchProgram(const MatchProblem& problem) : problem_(problem) {
    expect_highs(Highs_setBoolOptionValue(highs(), "output_flag", 0));
    expect_highs(Highs_setIntOptionValue(highs(), "threads", 1));
    expect_highs(Highs_setDoubleOptionValue(highs(), "mip_rel_gap", 0));
    // Strong branching and the heuristics do much work that the node limit does not count, and the
    // known mapping is usually the best already.
    expect_highs(Highs_setIntOptionValue(highs(), "mip_pscost_minreliable", 0));
    for (const char* heuristic : {"feasibility_jump", "rins", "rens", "root_reduced_cost"}) {
      const std::string option = fmt::format("mip_heuristic_run_{}", heuristic);
      expect_highs(Highs_setBoolOptionValue(highs(), option.c_str(), 0));
    }
    for (const MatchProblem::Link& link : problem.links()) add_unknown(link.gain);
    Groups rivals;
    for (size_t cell = 0; cell < problem.cell_count(); ++cell) {
      if (!problem.is_useful(cell)) continue;
      const HighsInt unknown = add_unknown(problem.gain(cell));
      join(rivals, cell, unknown);
      tie_links(cell, unknown);
    }
    for (const auto& [line, cells] : rivals) limit_sum(cells, std::vector(cells.size(), 1.0), 1);
  }

  MatchBounds solve(MatchBounds bounds, int max_nodes) {
    // Only a better mapping than the known one is of interest.
    expect_highs(Highs_setDoubleOptionValue(highs(), "objective_bound", -bounds.lower - 0.5));
    expect_highs(Highs_setIntOptionValue(highs(), "mip_max_nodes", max_nodes));
    work_.most = kSolverWork * effort_factor(max_nodes) /
                 std::max(kLinksOfSmallProgram, std::ssize(problem_.links()));
    expect_highs(Highs_setCallback(highs(), SimplexWork::check, &work_));
    expect_highs(Highs_startCallback(highs(), kHighsCallbackMipInterrupt));
    expect_highs(Highs_run(highs()));
    const HighsInt status = Highs_getModelStatus(highs());
    if (status == kHighsModelStatusInfeasible) return {bounds.lower, bounds.lower};

    HighsInt solution = kHighsSolutionStatusNone;
    expect_highs(Highs_getIntInfoValue(highs(), "primal_solution_status", &solution));
    if (solution == kHighsSolutionStatusFeasible) {
      bounds.lower = std::max<int>(bounds.lower, std::lround(-Highs_getObjectiveValue(highs())));
    }
    // Before the first linear program is solved, this is minus infinity.
    double least_cost = 0;
    expect_highs(Highs_getDoubleInfoValue(highs(), "mip_dual_bound", &least_cost));
    bounds.upper =
        std::clamp<double>(std::floor(kSolverTolerance - least_cost), bounds.lower, bounds.upper);
    return bounds;
  }

 private:
  // The unknowns that concern each row, and then each column.
  using Groups = std::map<size_t, std::vector<HighsInt>>;

  void join(Groups& groups, size_t cell, HighsInt unknown) const {
    groups[problem_.row_of(cell)].push_back(unknown);
    groups[problem_.size() + problem_.column_of(cell)].push_back(unknown);
  }

  // At most one of a cell's links to any one row or column can hold, and only if the cell is
  // chosen. That is much tighter than a constraint for each link.
  void tie_links(size_t cell, HighsInt unknown) {
    Groups rivals;
    for (const size_t link : problem_.links_at(cell)) {
      join(rivals, problem_.links()[link].other_than(cell), link);
    }
    for (auto& [line, unknowns] : rivals) {
      std::vector factors(unknowns.size(), 1.0);
      unknowns.push_back(unknown);
      factors.push_back(-1);
      limit_sum(unknowns, factors, 0);
    }
  }

  HighsInt add_unknown(int gain) {
    const HighsInt unknown = Highs_getNumCol(highs());
    expect_highs(Highs_addCol(highs(), -gain, 0, 1, 0, nullptr, nullptr));
    expect_highs(Highs_changeColIntegrality(highs(), unknown, kHighsVarTypeInteger));
    return unknown;
  }

  void limit_sum(const std::vector<HighsInt>& unknowns, const std::vector<double>& factors,
                 double most) {
    expect_highs(Highs_addRow(highs(), -Highs_getInfinity(highs()), most, unknowns.size(),
                              unknowns.data(), factors.data()));
  }

  void* highs() const { return highs_.get(); }

  const MatchProblem& problem_;
  SimplexWork work_;
  std::unique_ptr<void, void (*)(void*)> highs_{Highs_create(), Highs_destroy};
};

}  // namespace

MatchBounds solve_matching(const MatchProblem& problem, MatchBounds bounds, int max_nodes) {
  const bool is_too_big = std::ssize(problem.links()) > kMaxSolverLinks * effort_factor(max_nodes);
  return bounds.closed() || is_too_big ? bounds : MatchProgram(problem).solve(bounds, max_nodes);
}

}  // namespace xtrain
