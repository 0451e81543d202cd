#include "xtrain/base/random.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <set>

namespace xtrain::test {

TEST(Random, IsAFunctionOfItsName) {
  const Random root(7);
  EXPECT_EQ(root.fork("epoch").fork(3).next(), Random(7).fork("epoch").fork(3).next());
  const std::set<uint64_t> draws{
      root.fork("epoch").fork(3).next(), root.fork("epoch").fork(4).next(),
      root.fork(3).fork("epoch").next(), root.fork("ep").fork("och").next(),
      root.fork("epoch").next(),         Random(8).fork("epoch").next()};
  EXPECT_EQ(draws.size(), 6);
}

TEST(Random, ShufflesIntoEveryOrderAlike) {
  Random random(1);
  std::map<std::array<int, 3>, int> counts;
  for (int i = 0; i < 6000; ++i) {
    std::array items{1, 2, 3};
    random.shuffle(std::span<int>(items));
    ++counts[items];
  }
  ASSERT_EQ(counts.size(), 6);
  for (const auto& [order, count] : counts) EXPECT_NEAR(count, 1000, 120);
}

}  // namespace xtrain::test
