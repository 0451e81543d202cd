#include "xtrain/reports/run_page/chart.h"

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

TEST(Chart, TicksAreRoundAndCoverTheRange) {
  EXPECT_THAT(nice_ticks(0, 2550), ElementsAre(0, 500, 1000, 1500, 2000, 2500, 3000));
  EXPECT_THAT(nice_ticks(-3.5, 4), ElementsAre(-4, -2, 0, 2, 4));
  EXPECT_THAT(nice_ticks(0, 2, 1), ElementsAre(0, 1, 2));
}

TEST(Chart, AnyValuesCanBeDrawn) {
  for (const auto& [first, second] : {std::pair(0.0, 0.0),
                                      {-3, -3},
                                      {1, 1 + 1e-15},
                                      {1e-320, 1e-310},
                                      {-1e100, 1e100},
                                      {1e-9, 1e100}}) {
    const std::vector<ChartPoint> points{{0, first}, {0, second}};
    EXPECT_THAT(
        lay_out_chart({.lines = {{"a", "run0", points}}, .may_be_logarithmic = true}).dump(),
        AllOf(HasSubstr(R"("points":"52.0,)"), Not(HasSubstr("nan")), Not(HasSubstr("inf"))));
  }
}

TEST(Chart, ThinningKeepsTheEndsAndASpike) {
  std::vector<ChartPoint> points;
  for (int i = 0; i < 10000; ++i) points.push_back({1.0 * i, i == 4321 ? 99.0 : i % 7});
  const std::vector<ChartPoint> thinned = thin_points(points, 100);
  EXPECT_LE(thinned.size(), 102);
  EXPECT_EQ(thinned.front().x, 0);
  EXPECT_EQ(thinned.back().x, 9999);
  EXPECT_EQ(std::ranges::max(thinned, {}, &ChartPoint::y).x, 4321);
}

}  // namespace
}  // namespace xtrain::test
