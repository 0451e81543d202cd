#include <gtest/gtest.h>
#include <regex>

#include "xtrain/annotators/viterbi.h"
#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

struct SchemeCase {
  SpanScheme scheme;
  std::vector<std::string> labels;
  const char* valid;  // A pattern of the labels, joined.
};

void expect_best_valid_paths(const SchemeCase& one) {
  const std::regex valid(one.valid);
  const size_t count = one.labels.size();
  const SpanConstraint constraint(one.scheme, one.labels);
  std::vector<float> transitions((count + 1) * (count + 1));
  constraint.forbid({transitions.data(), count + 1});
  Random random(1);
  for (size_t trial = 0; trial < 12; ++trial) {
    const size_t rows = 1 + (trial % 4);
    std::vector<float> scores(rows * count);
    for (float& score : scores) score = static_cast<float>(random.below(1 << 20));
    Tokens best;
    float best_total = -1;
    for (Tokens path(rows); std::cmp_less(path.back(), count);) {
      std::string text;
      float total = 0;
      for (size_t row = 0; row < rows; ++row) {
        text += one.labels[path[row]];
        total += scores[(row * count) + path[row]];
      }
      if (total > best_total && std::regex_match(text, valid)) {
        best = path;
        best_total = total;
      }
      for (size_t row = 0; std::cmp_equal(++path[row], count) && row + 1 < rows; ++row)
        path[row] = 0;
    }
    EXPECT_EQ(constraint.best_labels({scores.data(), count}, rows), best) << one.valid;
    EXPECT_EQ(best_labels({scores.data(), count}, rows, {transitions.data(), count + 1},
                          static_cast<Token>(count)),
              best)
        << one.valid;
  }
}

}  // namespace

TEST(SpanConstraint, FindsTheBestOfAllValidPathsWithAndWithoutTransitions) {
  using enum SpanScheme;
  for (const SchemeCase& one : std::vector<SchemeCase>{
           {bio, {"I-a", "O", "B-a", "B-b", "I-b"}, "(O|B-a(I-a)*|B-b(I-b)*)*"},
           {iob1, {"B-a", "O", "I-a", "B-b", "I-b"}, "(O|I-a(B-a)*|I-b(B-b)*)*"},
           {bioes, {"I-a", "B-a", "E-a", "S-a", "O", "B-b", "E-b"}, "(O|S-a|B-a(I-a)*E-a|B-bE-b)*"},
           {bioes, {"L-a", "B-a", "I-a", "U-b", "O"}, "(O|U-b|B-a(I-a)*L-a)*"},
           {bioes, {"B", "M", "E", "S"}, "(S|BM*E)*"}}) {
    expect_best_valid_paths(one);
  }
}

}  // namespace xtrain::test
