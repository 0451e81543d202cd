#pragma once

#include "test/support/toy.h"

namespace xtrain::test {

inline const std::string kEveryUpdate =
    "train.train_loss_tracker=!TrainLossTracker {report_every: 1}";

// Two runs' logs have the same events, with figures that differ by that share at most.
inline void expect_same_training(const Toy& found, const Toy& expected, size_t least_reports,
                                 double share = 1e-3) {
  const auto own = found.records();
  const auto others = expected.records();
  ASSERT_EQ(own.size(), others.size());
  EXPECT_GE(expected.records("report").size(), least_reports);
  for (size_t i = 0; i < own.size(); ++i) {
    for (const char* figure : {"step", "epoch", "lr", "loss", "gradient_norm"}) {
      if (!others[i].value(figure, nlohmann::json()).is_number()) continue;
      const auto value = others[i][figure].get<double>();
      EXPECT_NEAR(own[i].at(figure).get<double>(), value, share * std::abs(value))
          << figure << " of " << others[i];
    }
  }
}

}  // namespace xtrain::test
