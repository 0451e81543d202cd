#include <gtest/gtest.h>

#include <cmath>

#include "test/metrics/scoring.h"

namespace xtrain::scoring {
namespace {

TEST(SacreBleu, AgreesWithThePackage) {
  struct Case {
    std::string tokenize;
    double one_reference, two_references, lowercased;
  };
  for (const Case& expected : {Case{"13a", 59.934959254, 74.737514124, 92.109044035},
                               Case{"intl", 54.367562705, 65.433368806, 78.584858490},
                               Case{"char", 82.630974017, 90.805099991, 91.663119029},
                               Case{"zh", 56.892670242, 67.493874601, 78.933449464},
                               Case{"none", 37.903459397, 43.724340867, 66.977665035}}) {
    const std::string start = "!SacreBLEUEvaluator {tokenize: " + expected.tokenize;
    SCOPED_TRACE(start);
    EXPECT_NEAR(score(start + "}", kOutput, kOneReference).value, expected.one_reference, 1e-8);
    EXPECT_NEAR(score(start + "}", kOutput, kTwoReferences).value, expected.two_references, 1e-8);
    EXPECT_NEAR(score(start + ", lowercase: true}", kOutput, kTwoReferences).value,
                expected.lowercased, 1e-8);
  }
}

TEST(SacreBleu, HalvesTheCreditOfEachOrderWithoutAMatch) {
  EXPECT_NEAR(value("sacrebleu", "a b c d", {"a b x y"}),
              100 * std::pow(2. / 4 * 1 / 3 * 0.5 / 2 * 0.25 / 1, 0.25), 1e-10);
  EXPECT_EQ(value("sacrebleu", "a b c d", {"w x y z"}), 0);
  EXPECT_EQ(value("sacrebleu", "a b c", {"a b c"}), 0);
  EXPECT_EQ(value("sacrebleu", "", {""}), 0);
}

TEST(SacreBleu, PrintsItsSignature) {
  EXPECT_EQ(score("!SacreBLEUEvaluator {tokenize: 13a}", kOutput, kTwoReferences).text,
            "BLEU: 74.74 92.9/84.0/72.7/55.0 (BP = 1.000 ratio = 1.037 hyp_len = 28 ref_len = 27) "
            "nrefs:2|case:mixed|eff:no|tok:13a|smooth:exp|version:xtrain");
  const Score varied =
      score("!SacreBLEUEvaluator {tokenize: zh, lowercase: true}", {"a", "b"}, {{"a"}, {"b", "c"}});
  EXPECT_TRUE(varied.text.ends_with(" nrefs:var|case:lc|eff:no|tok:zh|smooth:exp|version:xtrain"));
}

}  // namespace
}  // namespace xtrain::scoring
