#include "xtrain/experiment/sweep.h"
#include <set>
#include "test/support/scratch.h"
#include "xtrain/config/yaml.h"

namespace xtrain::test {

TEST(SweepPoints, DrawWithinTheirRangesAndStayAsTheyWereWhenMoreAreAdded) {
  Sweep::Args rules{
      .random = {parse_yaml(
          "{a.rate: {log_uniform: [1e-4, 1]}, b: {uniform: [2, 4]}, c: [x, !T {y: 1}]}")},
      .samples = 400};
  const std::vector<SweepPoint> points = points_of(rules, "s");
  int low_rates = 0;
  std::set<std::string> others;
  for (const SweepPoint& point : points) {
    const double rate = std::stod(point.values[0].second);
    ASSERT_TRUE(rate >= 1e-4 && rate <= 1);
    low_rates += rate < 0.01 ? 1 : 0;
    others.insert({point.values[1].second, point.values[2].second});
  }
  EXPECT_NEAR(low_rates, 200, 35);
  EXPECT_THAT(others, ElementsAre("!T {y: 1}", "2", "3", "4", "x"));
  rules.samples = 3;
  EXPECT_EQ(points_of(rules, "s")[2].values, points[2].values);
  EXPECT_EQ(points[2].name, "s-sample=3");
}

TEST(SweepPoints, HaveNamesThatDifferAndFitAFile) {
  const std::vector<SweepPoint> points = points_of(
      {.grid = {parse_yaml("{t.x: [a/b, 'a b', !Adam {y: 1}, !Adam {y: 2}]}")}, .seeds = {7}}, "s");
  std::set<std::string> names;
  for (const SweepPoint& point : points) names.insert(point.name);
  EXPECT_THAT(names,
              AllOf(testing::SizeIs(4),
                    testing::Each(testing::MatchesRegex("s-x=(ab|Adam)[.][0-9a-f]{6}-seed=7"))));
}

}  // namespace xtrain::test
