#include "xtrain/nn/crf.h"
#include "test/nn/references.h"

namespace xtrain::test {

TEST(Crf, GivesEachPathItsShareOfAllPaths) {
  Random random(1);
  const Tensor scores = random_tensor({4, 2}, random).mul(5);
  const Tensor transitions = random_tensor({3, 3}, random).mul(5);
  const auto weight = [&](int64_t first, const Tokens& path) {
    double sum = transitions[path.back()][2].item<double>();
    for (Token last = 2; const Token label : path) {
      sum += scores[first++][label].item<double>() +
             transitions[std::exchange(last, label)][label].item<double>();
    }
    return std::exp(sum);
  };
  double all = 0;
  for (Token bits = 0; bits < 8; ++bits) all += weight(1, {bits & 1, (bits >> 1) & 1, bits >> 2});
  const Tensor found =
      ops::crf_log_probs(scores, transitions, Tokens{1, 0, 1, 1}, Packing({0, 1, 4}));
  EXPECT_NEAR(found[0].item<double>(), std::log(weight(0, {1}) / (weight(0, {0}) + weight(0, {1}))),
              1e-4);
  EXPECT_NEAR(found[1].item<double>(), std::log(weight(1, {0, 1, 1}) / all), 1e-4);

  const Tensor partial =
      ops::crf_log_probs(scores, transitions, Tokens{-100, 0, -100, 1}, Packing({0, 1, 4}));
  EXPECT_NEAR(partial[0].item<double>(), 0, 1e-6);
  EXPECT_NEAR(partial[1].item<double>(),
              std::log((weight(1, {0, 0, 1}) + weight(1, {0, 1, 1})) / all), 1e-4);
}

}  // namespace xtrain::test
