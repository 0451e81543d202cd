#include "xtrain/text/unicode.h"

#include "test/support/scratch.h"

namespace xtrain::test {

TEST(Unicode, SplitsAtEveryKindOfSpace) {
  EXPECT_THAT(split_words(" a\u00A0b\t猫\u3000c\u200Bd "), ElementsAre("a", "b", "猫", "c\u200Bd"));
}

TEST(Unicode, LowersAsPythonDoes) { EXPECT_EQ(to_lower("ÄB ΟΔΟΣ İ"), "äb οδος i\u0307"); }

TEST(Unicode, FindsOverlongFormsAndSurrogates) {
  EXPECT_EQ(find_invalid_utf8("aé😀"), std::string_view::npos);
  EXPECT_EQ(find_invalid_utf8("a\xc0\xaf"), 1);
  EXPECT_EQ(find_invalid_utf8("é\xed\xa0\x80"), 2);
}

}  // namespace xtrain::test
