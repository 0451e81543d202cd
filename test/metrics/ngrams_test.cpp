#include "xtrain/metrics/ngrams.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "test/metrics/scoring.h"

namespace xtrain::scoring {
namespace {

std::map<Symbols, size_t> tally_ngrams(const Symbols& line, size_t order) {
  std::map<Symbols, size_t> counts;
  for (size_t end = order; end <= line.size(); ++end) ++counts[line.substr(end - order, order)];
  return counts;
}

TEST(Ngrams, AgreeWithTallies) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Symbols line = random_symbols(random, 20);
    const Symbols first = random_symbols(random, 20);
    const Symbols second = random_symbols(random, 20);
    const size_t order = 1 + random.below(4);
    size_t expected = 0;
    for (const auto& [ngram, count] : tally_ngrams(line, order)) {
      expected += std::min(
          count, std::max(tally_ngrams(first, order)[ngram], tally_ngrams(second, order)[ngram]));
    }
    Ngrams either(first, order);
    either.unite(Ngrams(second, order));
    EXPECT_EQ(Ngrams(line, order).count_shared(either), expected);
  }
}

}  // namespace
}  // namespace xtrain::scoring
