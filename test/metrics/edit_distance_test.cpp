#include "xtrain/metrics/edit_distance.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "test/metrics/scoring.h"

namespace xtrain::scoring {
namespace {

size_t try_every_edit(SymbolsView a, SymbolsView b) {
  if (a.empty() || b.empty()) return a.size() + b.size();
  return std::min({try_every_edit(a.substr(1), b) + 1, try_every_edit(a, b.substr(1)) + 1,
                   try_every_edit(a.substr(1), b.substr(1)) + (a[0] == b[0] ? 0 : 1)});
}

TEST(EditDistance, AgreesWithBruteForce) {
  Random random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const Symbols a = random_symbols(random, 7);
    const Symbols b = random_symbols(random, 7);
    EXPECT_EQ(edit_distance(a, b), try_every_edit(a, b));
  }
}

size_t fill_whole_table(SymbolsView a, SymbolsView b) {
  std::vector table(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      table[i][j] = i == 0 || j == 0
                        ? i + j
                        : std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                                    table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
    }
  }
  return table.back().back();
}

TEST(EditDistance, AgreesWithTheWholeTableAcrossStrips) {
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Symbols a = random_symbols(random, 200) + U"猫";
    const Symbols b =
        trial % 2 == 0 ? random_symbols(random, 200) : U"x" + a.substr(a.size() / 9) + U"y";
    ASSERT_EQ(edit_distance(a, b), fill_whole_table(a, b));
  }
}

TEST(EditDistance, CopesWithLongLines) {
  const Symbols half(500'000, U'a');
  EXPECT_EQ(edit_distance(half + U"bc" + half, half + U"d" + half), 2);
  EXPECT_EQ(edit_distance(U"bab", half), half.size() - 1);
}

}  // namespace
}  // namespace xtrain::scoring
