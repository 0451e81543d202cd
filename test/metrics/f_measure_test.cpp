#include <gtest/gtest.h>

#include <cmath>

#include "test/metrics/scoring.h"
#include "xtrain/base/error.h"

namespace xtrain::scoring {
namespace {

TEST(FMeasure, IsTheHarmonicMeanOfPrecisionAndRecall) {
  const Lines output{"1", "1", "1", "0", "0"};
  const References labels{{"1"}, {"0"}, {"0"}, {"1"}, {"0"}};
  // Precision 1/3 and recall 1/2; for the other class, 1/2 and 1/3.
  EXPECT_EQ(score("fmeasure", output, labels).text,
            "F-measure: 40.00% (2 matched labels / 5 positive labels)");
  EXPECT_DOUBLE_EQ(
      score("!FMeasureEvaluator {pos_token: y}", {"y", "y", "Y"}, {{"y"}, {"n"}, {"n"}}).value,
      2.0 / 3);
  EXPECT_TRUE(std::isnan(value("fmeasure", "0", {"0"})));
}

TEST(FMeasure, TakesTheReferenceThatAgrees) {
  EXPECT_EQ(score("fmeasure", {"0", "1"}, {{"1", "0"}, {"0", "1"}}).value, 1);
}

TEST(FMeasure, RefusesSentencesAsReferencesButNotAsOutput) {
  EXPECT_EQ(value("fmeasure", "1 1", {"1"}), 0);
  EXPECT_THROW(value("fmeasure", "1", {"1 0"}), InputError);
  EXPECT_THROW(value("!FMeasureEvaluator {pos_token: a b}", "1", {"1"}), InputError);
}

}  // namespace
}  // namespace xtrain::scoring
