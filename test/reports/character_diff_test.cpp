#include "xtrain/reports/character_diff.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

// A sign for each character: x unmatched, = kept, > moved.
std::string fates_of(SymbolsView output, SymbolsView reference, size_t match_size = 3) {
  const CharacterDiff diff = diff_characters(output, reference, match_size);
  std::string signs;
  for (const CharacterDiff::Fate fate : diff.output) signs += "x=>"[static_cast<int>(fate)];
  signs += ' ';
  for (const CharacterDiff::Fate fate : diff.reference) signs += "x=>"[static_cast<int>(fate)];
  return signs;
}

TEST(CharacterDiff, MatchesInsideWords) {
  EXPECT_EQ(fates_of(U"walked", U"talking"), "x===xx x===xxx");
  EXPECT_EQ(fates_of(U"walked", U"talking", 4), "xxxxxx xxxxxxx");
  EXPECT_EQ(fates_of(U"黒い猫だ", U"白い猫よ", 2), "x==x x==x");
}

TEST(CharacterDiff, DoesNotJoinPartsOfTwoWords) {
  EXPECT_EQ(fates_of(U"xa by", U"za bw"), "xxxxx xxxxx");
  EXPECT_EQ(fates_of(U"xab cy", U"zab cw"), "x===xx x===xx");
}

TEST(CharacterDiff, MatchesShortWholeWordsOnlyAtTheEnds) {
  EXPECT_EQ(fates_of(U"I ran.", U"I sat."), "==xxx= ==xxx=");
  EXPECT_EQ(fates_of(U"ax", U"ay"), "xx xx");
  EXPECT_EQ(fates_of(U"x-y", U"z-w"), "xxx xxx");
}

TEST(CharacterDiff, ChargesOnceForAMove) {
  EXPECT_EQ(fates_of(U"red,houses", U"houses;red"), ">>>x====== ======x>>>");
  EXPECT_EQ(diff_characters(U"red,houses", U"houses;red", 3).cost(), 5);
}

TEST(CharacterDiff, TakesAShortPieceFarAwayForACoincidence) {
  // e³ is 20.09, and "red" passes the comma and the long word.
  const auto cost = [](size_t length) {
    const Symbols word(length, U'o');
    return diff_characters(U"red," + word, word + U";red", 3).cost();
  };
  EXPECT_EQ(cost(19), 5);
  EXPECT_EQ(cost(20), 8);
}

TEST(CharacterDiff, MatchesEquallyManyOnBothSidesAndAllOfEqualLines) {
  Random random(5);
  const auto line = [&] {
    Symbols symbols(random.below(30), 0);
    for (char32_t& symbol : symbols) symbol = U"aab ,"[random.below(5)];
    return symbols;
  };
  for (int trial = 0; trial < 300; ++trial) {
    const Symbols output = line();
    const size_t match_size = 1 + random.below(4);
    EXPECT_EQ(diff_characters(output, output, match_size).cost(), 0);
    const CharacterDiff diff = diff_characters(output, line(), match_size);
    for (const auto fate : {CharacterDiff::Fate::kept, CharacterDiff::Fate::moved}) {
      EXPECT_EQ(std::ranges::count(diff.output, fate), std::ranges::count(diff.reference, fate));
    }
  }
}

}  // namespace
}  // namespace xtrain::test
