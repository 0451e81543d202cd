#include "xtrain/metrics/consensus.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(ChrfAgainstAll, IsAsWorkedByHand) {
  // The mean counts are a 1 and b 1/2, and ab 1/2. Orders without an n-gram count as 0 of the 6.
  const std::vector<double> scores = chrf_against_all(std::vector<std::string>{"a b", "a"});
  const auto f_score = [](double p, double r) { return 5 * p * r / ((4 * p) + r) / 6; };
  EXPECT_DOUBLE_EQ(scores[0], f_score(0.75 + 0.5, 1 + 1));
  EXPECT_DOUBLE_EQ(scores[1], f_score(1, 1 / 1.5));
  EXPECT_THAT(chrf_against_all(std::vector<std::string>{"ɲɛmɔgɔ", "ɲɛmɔgɔ"}),
              testing::Each(testing::DoubleNear(1, 1e-12)));
}

}  // namespace xtrain::test
