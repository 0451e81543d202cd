#include <gtest/gtest.h>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"

namespace xtrain::scoring {
namespace {

TEST(Gleu, DividesMatchesByTheNgramsOfTheLongerLine) {
  // 3 + 1 of 4 + 3 + 2 + 1, then 1 of 2 + 1.
  EXPECT_EQ(score("gleu", {"a b d", "x Y"}, {{"a b c d"}, {"x y"}}).text,
            "GLEU: 0.3846 (5 matching n-grams / 13 n-grams)");
  EXPECT_DOUBLE_EQ(value("gleu", "a b c d", {"a b d"}), 0.4);
  EXPECT_DOUBLE_EQ(value("!GLEUEvaluator {min_length: 2, max_length: 2}", "a b d", {"a b c d"}),
                   1.0 / 3);
  EXPECT_THROW(value("!GLEUEvaluator {min_length: 5}", "a", {"a"}), InputError);
}

TEST(Gleu, WritesEachLinesScoreAgainstItsBestReference) {
  const test::Scratch scratch;
  score(fmt::format("!GLEUEvaluator {{write_sentence_scores: \"{}\"}}", (scratch / "s").string()),
        {"a b d", "x"}, {{"z", "a b c d"}, {"x", "y"}});
  EXPECT_EQ(scratch.read("s"), "- 0.400000\n- 1.000000\n");
}

}  // namespace
}  // namespace xtrain::scoring
