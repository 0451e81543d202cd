#include <gtest/gtest.h>

#include "test/metrics/scoring.h"
#include "xtrain/base/error.h"

namespace xtrain::scoring {
namespace {

TEST(ChrF, AgreesWithThePackage) {
  const auto chrf = [](const std::string& yaml) {
    return score(yaml, kOutput, kTwoReferences).value;
  };
  EXPECT_NEAR(chrf("chrf"), 78.425820321, 1e-8);
  EXPECT_NEAR(chrf("chrf++"), 75.638548076, 1e-8);
  EXPECT_NEAR(chrf("!ChrFEvaluator {char_order: 3, word_order: 1, beta: 1, lowercase: true, "
                   "whitespace: true}"),
              88.780226991, 1e-8);
  EXPECT_NEAR(chrf("!ChrFEvaluator {char_order: 0, word_order: 2, beta: 0.5, lowercase: true}"),
              73.818181818, 1e-8);
}

TEST(ChrF, AveragesOverTheOrdersThatBothSidesHave) {
  const double recall = (2. / 3 + 1. / 2) / 2;  // Precision is 1.
  EXPECT_NEAR(value("chrf", "a b", {"abc"}), 100 * 5 * recall / (4 + recall), 1e-10);
}

TEST(ChrF, UsesTheBestReference) { EXPECT_EQ(value("chrf", "abc", {"abd", "abc", ""}), 100); }

TEST(ChrF, DoesNotCountOutputForAnEmptyReference) {
  EXPECT_EQ(score("chrf", {"abc", "xyz"}, {{"abc"}, {""}}).value, 100);
  EXPECT_EQ(value("chrf", "", {""}), 0);
}

TEST(ChrF, TakesOneMarkOffAWord) {
  const std::string words = "!ChrFEvaluator {char_order: 0, word_order: 1}";
  EXPECT_EQ(value(words, "so, (it .", {"so , ( it ."}), 100);
  EXPECT_NEAR(value(words, "(so)", {"( so )"}), 100 * 5 * (0.5 / 3) / (4 * 0.5 + 1. / 3), 1e-10);
}

TEST(ChrF, PrintsItsSignature) {
  EXPECT_EQ(score("chrf++", kOutput, kOneReference).text,
            "chrF2++: 75.64 nrefs:1|case:mixed|eff:yes|nc:6|nw:2|space:no|version:xtrain");
}

TEST(ChrF, RefusesArgumentsThatWouldHaveNoEffect) {
  EXPECT_THROW(score("!ChrFEvaluator {char_order: 0}", {}, {}), InputError);
  EXPECT_THROW(score("!ChrFEvaluator {char_order: 0, word_order: 1, whitespace: true}", {}, {}),
               InputError);
}

}  // namespace
}  // namespace xtrain::scoring
