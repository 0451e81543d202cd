#include "xtrain/formats/offsets.h"

#include "test/support/scratch.h"
#include "xtrain/formats/conllu.h"

namespace xtrain::test {
namespace {

using Places = std::vector<std::pair<size_t, size_t>>;

// Each token is its form, and then any words that it holds.
Places places_in(std::string_view text, const std::vector<std::vector<std::string>>& tokens) {
  Sentence sentence = empty_conll_sentence();
  for (const auto& token : tokens) add_token(sentence, token[0], std::span(token).subspan(1), true);
  Places places;
  for (const Extent& word : TokenLocator(text).next(sentence))
    places.emplace_back(word.start, word.end);
  return places;
}

}  // namespace

TEST(Offsets, CountCodePointsOfTheTextAsItWasTyped) {
  EXPECT_EQ(places_in(" 𝒜\u00a0猫猫\r\n.", {{"𝒜"}, {"猫"}, {"猫"}, {"."}}),
            (Places{{1, 2}, {3, 4}, {4, 5}, {7, 8}}));
  EXPECT_EQ(places_in("O\u0323mo\u0323 \u1112\u1161\u11ab!", {{"Ọmọ"}, {"한"}, {"!"}}),
            (Places{{0, 5}, {6, 9}, {9, 10}}));
  EXPECT_EQ(places_in("Hà\n  Nội", {{"Hà Nội"}}), (Places{{0, 8}}));
}

TEST(Offsets, DivideAMultiwordTokenOnlyIfItsWordsSpellIt) {
  EXPECT_EQ(places_in("don't zum x", {{"don't", "do", "n't"}, {"zum", "zu", "dem"}, {"x"}}),
            (Places{{0, 2}, {2, 5}, {6, 9}, {6, 9}, {10, 11}}));
}

TEST(Offsets, AreMissingRatherThanWrong) {
  EXPECT_EQ(places_in("1\tDogs\t_", {{"Dogs"}}), Places());
}

}  // namespace xtrain::test
