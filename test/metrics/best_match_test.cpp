#include "xtrain/metrics/graph_matching/best_match.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "xtrain/base/random.h"
#include "xtrain/base/threads.h"
#include "xtrain/metrics/graph_matching/assignment.h"
#include "xtrain/metrics/graph_matching/match_climbing.h"
#include "xtrain/metrics/graph_matching/match_solver.h"

namespace xtrain {
namespace {

// Few labels, so that repeats, loops and near ties are common.
std::vector<Fact> random_facts(Random& random, size_t variables, size_t count) {
  std::vector<Fact> facts(count);
  for (Fact& fact : facts) {
    fact = {random.below(4) == 0 ? "a" : "b", random.below(variables), random.below(variables)};
  }
  return facts;
}

template <class Value>
auto best_over_permutations(size_t size, const Value& value_of) {
  VariableMapping mapping(size);
  std::iota(mapping.begin(), mapping.end(), 0);
  auto best = value_of(mapping);
  while (std::ranges::next_permutation(mapping).found) best = std::max(best, value_of(mapping));
  return best;
}

int matches_under(const VariableMapping& mapping, const std::vector<Fact>& rows,
                  std::vector<Fact> columns) {
  int matches = 0;
  for (const Fact& fact : rows) {
    const Fact mapped{fact.label, mapping[fact.source], mapping[fact.target]};
    const auto found = std::ranges::find(columns, mapped);
    if (found == columns.end()) continue;
    found->label = "used";
    ++matches;
  }
  return matches;
}

TEST(Assignment, AgreesWithBruteForce) {
  Random random(1);
  for (size_t trial = 0; trial < 120; ++trial) {
    const size_t size = trial % 7;
    std::vector<double> profits(size * size);
    for (double& profit : profits) profit = random.below(8) / 2.0 - 1;
    const auto sum = [&](const std::vector<size_t>& columns) {
      double total = 0;
      for (size_t row = 0; row < size; ++row) total += profits[row * size + columns[row]];
      return total;
    };
    size_t steps = 0;
    ASSERT_EQ(sum(best_assignment(profits, size, steps)), best_over_permutations(size, sum));
  }
}

TEST(BestMatch, AgreesWithBruteForceAtEveryEffort) {
  Random random(2);
  int left_open = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const std::vector<Fact> rows = random_facts(random, 3 + random.below(4), random.below(14));
    const std::vector<Fact> columns = random_facts(random, 3 + random.below(4), 12);
    const int best = best_over_permutations(
        6, [&](const VariableMapping& mapping) { return matches_under(mapping, rows, columns); });
    const MatchProblem problem(rows, columns);
    for (const int rounds : {0, 3, 200}) {
      const MatchBounds bounds = best_match(problem, {.rounds = rounds});
      ASSERT_LE(bounds.lower, best);
      ASSERT_GE(bounds.upper, best);
      left_open += bounds.closed() ? 0 : 1;
    }
    for (const MatchBounds exact :
         {best_match(problem, {200, 1000}), best_match(problem, {0, 1000}),
          solve_matching(problem, {0, static_cast<int>(rows.size())}, 1000)}) {
      ASSERT_EQ(exact.lower, best);
      ASSERT_EQ(exact.upper, best);
    }
  }
  EXPECT_GT(left_open, 10);
}

TEST(BestMatch, LeavesABigPairOpenRatherThanSolveIt) {
  Random random(3);
  const std::vector<Fact> rows = random_facts(random, 60, 150);
  const MatchProblem problem(rows, random_facts(random, 60, 150));
  const MatchBounds bounds = best_match(problem, {.rounds = 20, .solver_nodes = 1000});
  const MatchBounds unsolved = best_match(problem, {.rounds = 20});
  EXPECT_FALSE(bounds.closed());
  EXPECT_EQ(bounds.lower, unsolved.lower);
  EXPECT_EQ(bounds.upper, unsolved.upper);
}

TEST(BestMatch, StopsClimbingWhenItsStepsAreSpent) {
  const std::vector<Fact> facts{{"a", 0, 0}, {"b", 1, 1}};
  const MatchProblem problem(facts, facts);
  StepBudget none(0), enough(1000);
  EXPECT_EQ(climb(problem, {1, 0}, none), 0);
  EXPECT_EQ(climb(problem, {1, 0}, enough), 2);
}

TEST(BestMatch, SolvesOnSeveralThreadsAtOnce) {
  const std::vector<Fact> ring{{"r", 0, 1}, {"r", 1, 2}, {"r", 2, 3}, {"r", 3, 0}};
  const MatchProblem problem(std::vector<Fact>{{"r", 0, 1}, {"r", 1, 2}, {"r", 2, 0}}, ring);
  run_on_threads(8, [&](size_t /*run*/) {
    const MatchBounds bounds = solve_matching(problem, {0, 3}, 1000);
    EXPECT_EQ(bounds.lower, 2);
    EXPECT_EQ(bounds.upper, 2);
  });
}

TEST(BestMatch, KeepsWhatTheSolverProvedByItsLimit) {
  Random random(11);  // Few pairs this small need more than one node.
  const std::vector<Fact> rows = random_facts(random, 9, 22);
  const MatchProblem problem(rows, random_facts(random, 9, 22));
  const MatchBounds before = best_match(problem, {});
  const MatchBounds after = best_match(problem, {.solver_nodes = 1});
  EXPECT_FALSE(after.closed());
  EXPECT_GE(after.lower, before.lower);
  EXPECT_LT(after.upper, before.upper);
}

}  // namespace
}  // namespace xtrain
