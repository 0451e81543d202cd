#include "xtrain/formats/lemma_rules.h"
#include "test/support/scratch.h"
#include "xtrain/base/random.h"

namespace xtrain::test {

TEST(LemmaRules, CarryOverToOtherWords) {
  const auto like = [](const char* form, const char* lemma, const char* other) {
    return apply_lemma_rule(lemma_rule(form, lemma), other).value_or("(no fit)");
  };
  EXPECT_EQ(like("cities", "city", "Ponies"), "pony");
  EXPECT_EQ(like("gemacht", "machen", "gelacht"), "lachen");
  EXPECT_EQ(like("NASA", "NASA", "IBM"), "IBM");
  EXPECT_EQ(like("PRAHY", "Praha", "ŠUMAVY"), "Šumava");
  EXPECT_EQ(like("was", "be", "was"), "be");
  EXPECT_EQ(like("dogs", "_", "cats"), "_");
  EXPECT_EQ(like("cities", "city", "dogs"), "(no fit)");
  EXPECT_EQ(like("dogs", "dog", "s"), "(no fit)");
}

TEST(LemmaRules, GiveBackTheLemmaThatTheyCameFrom) {
  const std::array<const char*, 7> letters{"a", "b", "A", "ß", "İ", "Σ", "_"};
  Random random(1);
  const auto word = [&] {
    std::string text;
    for (uint64_t left = 1 + random.below(5); left > 0; --left)
      text += letters[random.below(letters.size())];
    return text;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string form = word();
    const std::string lemma = word();
    ASSERT_EQ(apply_lemma_rule(lemma_rule(form, lemma), form), lemma) << form;
  }
}

}  // namespace xtrain::test
