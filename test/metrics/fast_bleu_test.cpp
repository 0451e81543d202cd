#include <gtest/gtest.h>

#include <cmath>

#include "test/metrics/scoring.h"

namespace xtrain::scoring {
namespace {

TEST(FastBleu, SmoothsTheOrdersAboveTheFirst) {
  const std::string fast = "!FastBLEUEvaluator {}";
  EXPECT_NEAR(value(fast, "a b x d", {"a b c d"}), std::pow(3.0 / 4 * 2 / 4 * 1 / 3 * 1 / 2, 0.25),
              1e-12);
  EXPECT_NEAR(value(fast, "a", {"a b"}), std::exp(-1), 1e-12);
  EXPECT_EQ(value(fast, "x y", {"a b"}), 0);
  EXPECT_EQ(value(fast, "", {"a b"}), 0);
  EXPECT_NEAR(value("!FastBLEUEvaluator {ngram: 2, smooth: 0}", "a b x d", {"a b c d"}), 0.5,
              1e-12);
}

TEST(FastBleu, GivesACorpusTheMeanOfItsLines) {
  EXPECT_EQ(score("!FastBLEUEvaluator {}", {"a b c", "x"}, {{"z", "a b c"}, {"y"}}).value, 0.5);
}

}  // namespace
}  // namespace xtrain::scoring
