#include <gtest/gtest.h>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"

namespace xtrain::scoring {
namespace {

TEST(Ter, CountsAMovedPhraseAsOneEdit) {
  EXPECT_DOUBLE_EQ(value("ter", "d e a b c", {"a b c d e"}), 20);
  EXPECT_DOUBLE_EQ(value("ter", "d e A x c", {"a b c d e"}), 40);
  EXPECT_EQ(score("ter", {"a"}, {{"a b"}}).text,
            "TER: 50.00 nrefs:1|case:lc|tok:tercom|norm:no|punct:yes|asian:no|version:xtrain");
}

TEST(Ter, DividesTheFewestEditsByTheMeanReferenceLength) {
  EXPECT_DOUBLE_EQ(value("ter", "a b", {"a b c", "v w x y z"}), 25);
  EXPECT_DOUBLE_EQ(value("ter", "", {"a b"}), 100);
  EXPECT_DOUBLE_EQ(value("ter", "a b c", {""}), 100);
}

TEST(Ter, AgreesWithSacreBleuUnderEachOption) {
  struct Case {
    std::string options;
    double one_reference;
    double two_references;
  };
  for (const auto& [options, one, two] : std::vector<Case>{
           {"normalized: false", 28.571429, 29.268293},
           {"normalized: false, case_sensitive: true", 33.333333, 34.146341},
           {"normalized: true, asian_support: false", 22.222222, 22.641509},
           {"normalized: false, no_punct: true", 23.809524, 24.390244},
           {"asian_support: true", 16.216216, 15.584416},
           {"normalized: true, asian_support: true", 16.216216, 15.584416},
           {"normalized: true, no_punct: true, asian_support: true", 16.666667, 15.873016}}) {
    const std::string evaluator = "!TEREvaluator {" + options + "}";
    EXPECT_NEAR(score(evaluator, kOutput, kOneReference).value, one, 1e-6) << options;
    EXPECT_NEAR(score(evaluator, kOutput, kTwoReferences).value, two, 1e-6) << options;
  }
  EXPECT_NEAR(value("!TEREvaluator {normalized: true}", "it's.", {"it's."}), 66.666667, 1e-6);
}

TEST(Ter, AgreesWithSacreBleuWhereTheSearchIsCutShort) {
  const auto cycle = [](int length, int step, int words) {
    std::string line;
    for (int i = 0; i < length; ++i) line += fmt::format("w{} ", i * step % words);
    return line;
  };
  EXPECT_NEAR(value("ter", cycle(60, 3, 7), {cycle(70, 2, 7)}), 75.714286, 1e-6);
  EXPECT_NEAR(value("ter", cycle(2, 1, 200), {cycle(150, 7, 200)}), 100.000000, 1e-6);
}

TEST(Ter, WarnsOfAsianSupportOnItsOwn) {
  EXPECT_THAT(test::log_of([] {
                value("!TEREvaluator {asian_support: true, normalized: false}", "a", {"a"});
              }),
              test::HasSubstr("no effect"));
}

}  // namespace
}  // namespace xtrain::scoring
