#include "xtrain/formats/character_edits.h"

#include "test/support/scratch.h"
#include "xtrain/base/random.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

std::string edited(std::u32string_view source, const std::vector<std::string>& edits) {
  std::string text;
  for (size_t i = 0; i < source.size(); ++i) append_edited(text, source[i], edits.at(i));
  return text;
}

}  // namespace

TEST(CharacterEdits, TurnAnyWordIntoAnyOther) {
  constexpr std::u32string_view kLetters = U"aAbğĞשׁ中\t";
  Random random(1);
  const auto draw = [&](size_t shortest) {
    std::u32string word(shortest + random.below(7), ' ');
    for (char32_t& letter : word) letter = kLetters[random.below(kLetters.size())];
    return word;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const std::u32string source = draw(1);
    const std::u32string target = draw(0);
    ASSERT_EQ(edited(source, character_edits(source, target).value()), to_utf8(target));
  }
}

TEST(CharacterEdits, CarryOverToOtherWords) {
  EXPECT_EQ(edited(U"Dolabı", character_edits(U"Kitabı", U"kitap").value()), "dolap");
  EXPECT_EQ(edited(U"gekauft", character_edits(U"gemacht", U"machen").value()), "kaufen");
}

TEST(CharacterEdits, AreNoneForAnEmptyOrVeryLongWord) {
  EXPECT_FALSE(character_edits(U"", U"a"));
  EXPECT_FALSE(character_edits(std::u32string(101, 'a'), U"a"));
}

}  // namespace xtrain::test
