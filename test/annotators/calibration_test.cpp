#include "xtrain/annotators/calibration.h"

#include <cmath>
#include "test/support/scratch.h"
#include "xtrain/base/random.h"

namespace xtrain::test {

TEST(Calibration, RecoversTheTrueChancesOfAnOverconfidentModel) {
  struct Owner : Weighted {
  } owner;
  Context context;
  const Calibration calibration(owner, context);
  const auto logistic = [](double log_odds) { return 1 / (1 + std::exp(-log_odds)); };
  const auto claimed = [&](double log_odds) { return std::log(logistic((3 * log_odds) + 2)); };
  EXPECT_NEAR(calibration.confidences(std::array{std::log(0.7)})[0], 0.7, 1e-9);

  Random random(1);
  std::vector<Calibration::Outcome> outcomes;
  for (int i = 0; i < 20'000; ++i) {
    const double log_odds = (6 * random.uniform()) - 2;
    outcomes.push_back({claimed(log_odds), random.uniform() < logistic(log_odds)});
  }
  calibration.fit(outcomes);
  for (const double log_odds : {-1.0, 0.5, 2.2})
    EXPECT_NEAR(calibration.confidences(std::array{claimed(log_odds)})[0], logistic(log_odds),
                0.015);
  EXPECT_EQ(calibration.confidences(std::array{0.0})[0], 1);
}

}  // namespace xtrain::test
