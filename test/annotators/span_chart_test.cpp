#include "xtrain/annotators/span_chart.h"

#include <cmath>
#include "test/support/scratch.h"
#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

using SpanSet = std::vector<std::pair<size_t, size_t>>;

// Every set of spans in which no two cross, each in preorder.
std::vector<SpanSet> all_nestings(size_t words) {
  std::vector<SpanSet> sets(1);
  for (size_t begin = 0; begin < words; ++begin) {
    for (size_t end = words; end > begin; --end) {
      const auto crosses = [&](const auto& span) {
        return begin < span.second && span.second < end;
      };
      for (size_t i = sets.size(); i-- > 0;) {
        if (std::ranges::any_of(sets[i], crosses)) continue;
        sets.push_back(sets[i]);
        sets.back().emplace_back(begin, end);
      }
    }
  }
  return sets;
}

}  // namespace

TEST(SpanChart, EqualsBruteForce) {
  Random random(1);
  for (size_t words = 1; words <= 5; ++words) {
    const std::vector<SpanSet> sets = all_nestings(words);
    for (int trial = 0; trial < 12; ++trial) {
      std::vector<float> scores(words * words);
      for (float& score : scores) score = static_cast<float>((6 * random.uniform()) - 3);
      const auto weight_of = [&](const SpanSet& set) {
        double sum = 0;
        for (const auto& [begin, end] : set) sum += scores[(begin * words) + end - 1];
        return std::exp(sum);
      };
      double total = 0;
      std::vector<double> with_span(scores.size());
      for (const SpanSet& set : sets) {
        const double weight = weight_of(set);
        total += weight;
        for (const auto& [begin, end] : set) with_span[(begin * words) + end - 1] += weight;
      }
      ASSERT_EQ(best_nesting({scores.data(), words}, words), std::ranges::max(sets, {}, weight_of));
      std::vector<float> marginals(scores.size());
      ASSERT_NEAR(log_sum_of_nestings({scores.data(), words}, words, {marginals.data(), words}),
                  std::log(total), 1e-9);
      for (size_t i = 0; i < scores.size(); ++i)
        ASSERT_NEAR(marginals[i], with_span[i] / total, 1e-6);
    }
  }
}

}  // namespace xtrain::test
