#include <gtest/gtest.h>

#include <cmath>

#include "test/metrics/scoring.h"

namespace xtrain::scoring {
namespace {

TEST(Bleu, IsTheGeometricMeanOfPrecisions) {
  const Score bleu = score("bleu", {"a b c d e"}, {{"a b c d f"}});
  EXPECT_NEAR(bleu.value, std::pow(4. / 5 * 3 / 4 * 2 / 3 * 1 / 2, 0.25), 1e-12);
  EXPECT_EQ(bleu.text,
            "BLEU4: 0.6687 80.0/75.0/66.7/50.0 (BP = 1.000 ratio = 1.000 hyp_len = 5 ref_len = 5)");
}

TEST(Bleu, IsCasedUnsmoothedAndUntokenised) {
  EXPECT_EQ(value("bleu", "a b c D", {"a b c d"}), 0);
  EXPECT_EQ(value("bleu", "a b c d.", {"a b c d ."}), 0);
  EXPECT_EQ(value("bleu", "a b c", {"a b c"}), 0);
  EXPECT_EQ(value("!BLEUEvaluator {ngram: 3}", " a\tb  c", {"a b c"}), 1);
}

TEST(Bleu, ClipsToTheMostGenerousReference) {
  EXPECT_DOUBLE_EQ(value("!BLEUEvaluator {ngram: 1}", "a a a a b", {"a a", "a b"}), 0.6);
}

TEST(Bleu, TakesTheClosestLengthAndTheShorterOnATie) {
  const std::string unigrams = "!BLEUEvaluator {ngram: 1}";
  EXPECT_DOUBLE_EQ(value(unigrams, "a b c", {"a", "a b c d"}), std::exp(1 - 4. / 3));
  EXPECT_DOUBLE_EQ(value(unigrams, "a b c", {"a b c d", "a b"}), 1);
}

TEST(Bleu, SumsCountsOverTheCorpus) {
  // With spaces around the Chinese characters.
  EXPECT_NEAR(score("bleu", kOutput, kTwoReferences).value, 0.55815764247, 1e-9);
  EXPECT_EQ(score("bleu", {}, {}).value, 0);
}

}  // namespace
}  // namespace xtrain::scoring
