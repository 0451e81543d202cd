#include "xtrain/preproc/tokenizers.h"

#include "test/preproc/tasks.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {

TEST(CharacterTokenizer, SpellsOutSpaces) {
  EXPECT_EQ(CharacterTokenizer().rewrite("né  猫"), "n é __ __ 猫");
}

TEST(Tokenizers, EndNoTokenInsideAGrapheme) {
  for (const std::string grapheme : {"e\u0323\u0301", "\u1112\u1161\u11AB", "कि", "ی\u200C",
                                     "👩\u200D🔬", "👍🏽", "🇳🇬", "❤\uFE0F", "#\uFE0F\u20E3"}) {
    const std::string line = fmt::format("{0}!{0}", grapheme);
    const std::string tokens = fmt::format("{0} ! {0}", grapheme);
    EXPECT_EQ(CharacterTokenizer().rewrite(line), tokens);
    EXPECT_EQ(strip_spaces(UnicodeTokenizer({.use_merge_symbol = false}).rewrite(line)), tokens);
    EXPECT_EQ(UnicodeTokenizer({.reverse = true}).rewrite(UnicodeTokenizer({}).rewrite(line)),
              line);
  }
  EXPECT_EQ(CharacterTokenizer().rewrite("a \u0301"), "a __ \u0301");
  EXPECT_EQ(UnicodeTokenizer({}).rewrite("می\u200Cخواهم"), "می\u200Cخواهم");
}

TEST(UnicodeTokenizer, MarksTheSpacesThatItAdds) {
  EXPECT_EQ(UnicodeTokenizer({}).rewrite("(it's €3.5)!"), " ↹(↹ it ↹'↹ s €↹ 3 ↹.↹ 5 ↹) ↹!");
  EXPECT_EQ(UnicodeTokenizer({}).rewrite("e\u0301 - 猫"), "e\u0301 - 猫");
  EXPECT_EQ(UnicodeTokenizer({.merge_symbol = "@@"}).rewrite("a-b"), "a @@-@@ b");
  EXPECT_EQ(UnicodeTokenizer({.use_merge_symbol = false}).rewrite("a-b."), "a - b .");
}

TEST(UnicodeTokenizer, ReversesItself) {
  const std::array letters{"a", "é", "1", " ", ".", "«"};
  Random random;
  for (int trial = 0; trial < 500; ++trial) {
    std::string text;
    for (int i = 0; i < 8; ++i) text += letters[random.below(letters.size())];
    const std::string_view line = strip_spaces(text);
    const std::string tokens = UnicodeTokenizer({}).rewrite(line);
    EXPECT_EQ(UnicodeTokenizer({.reverse = true}).rewrite(tokens), line);
    EXPECT_EQ(UnicodeTokenizer({.reverse = true}).rewrite(strip_spaces(tokens)), line);
  }
}

TEST(UnicodeTokenizer, RefusesSettingsThatWouldEatSpaces) {
  for (const std::string options :
       {"{reverse: true, use_merge_symbol: false}", "{merge_symbol: ''}"}) {
    EXPECT_THROW(build<LineTokenizer>("!UnicodeTokenizer " + options, preproc_registry()),
                 InputError);
  }
}

}  // namespace xtrain::test
