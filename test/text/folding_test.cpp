#include "xtrain/text/folding.h"

#include "test/support/scratch.h"
#include "test/support/typed_words.h"
#include "xtrain/text/boundaries.h"

namespace xtrain::test {

TEST(Folding, MakesAnyScriptAlikeAndFindsItsGraphemes) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const TypedWord word = draw_typed_word(random);
    ASSERT_EQ(folded(word.other, Folding::plain), word.plain);
    ASSERT_EQ(folded(word.other, Folding::none), word.other);
    ASSERT_THAT(graphemes_of(word.other), testing::ElementsAreArray(word.graphemes));
  }
}

TEST(Folding, IsUndoneInWhatDerivesFromAWord) {
  EXPECT_EQ(accented_like("\u00E9e\u0300s", "\u00E9\u00E8"), "\u00E9e\u0300");
  EXPECT_EQ(accented_like("e\u0301s", "\u00E9\u00E8"), "e\u0301e\u0300");
  EXPECT_EQ(accented_like("\u00E9s", "\u00E9"), "\u00E9");
}

}  // namespace xtrain::test
