#include "xtrain/metrics/bleu_tokenizer.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "xtrain/text/unicode.h"

namespace xtrain::scoring {
namespace {

// The expected words are those of sacreBLEU 2.6.0.
std::string words_by(BleuTokenizer tokenizer, std::string_view line) {
  const std::string spaced = tokenize_for_bleu(line, tokenizer);
  return fmt::to_string(fmt::join(split_words(spaced), " "));
}

TEST(BleuTokenizer, V13aSplitsAsciiPunctuationOutsideNumbers) {
  const auto words = [](std::string_view line) { return words_by(BleuTokenizer::v13a, line); };
  EXPECT_EQ(words("It costs $1,000.50, or 3-4 coins."), "It costs $ 1,000.50 , or 3 - 4 coins .");
  EXPECT_EQ(words("a..5 don't re-do &amp;lt;b&gt; <skipped>"), "a . .5 don't re-do < b >");
  EXPECT_EQ(words(" .5 in 2024."), ". 5 in 2024 .");
  EXPECT_EQ(words("«Oui»—dit-il… ½.½ 5€😀"), "«Oui»—dit-il… ½ . ½ 5€😀");
}

TEST(BleuTokenizer, IntlKnowsUnicodeCategories) {
  const auto words = [](std::string_view line) { return words_by(BleuTokenizer::intl, line); };
  EXPECT_EQ(words("It costs $1,000.50, or 3-4 coins."), "It costs $ 1,000.50 , or 3-4 coins .");
  EXPECT_EQ(words(" .5 in 2024."), ". 5 in 2024.");
  EXPECT_EQ(words("«Oui»—dit-il… ½.½ 5€😀"), "« Oui » — dit - il … ½.½ 5 € 😀");
}

TEST(BleuTokenizer, ZhSplitsSymbolsButNotExtensionB) {
  const auto words = [](std::string_view line) { return words_by(BleuTokenizer::zh, line); };
  EXPECT_EQ(words("他说“好”𠀀𠀁かな1.5。"), "他 说 “ 好 ” 𠀀𠀁かな1.5 。");
  EXPECT_EQ(words(" .5 in 2024."), ".5 in 2024.");
  EXPECT_EQ(words("«Oui»—dit-il… ½.½ 5€😀"), "«Oui» — dit-il … ½ . ½ 5 € 😀");
}

TEST(BleuTokenizer, CharAndNoneIgnorePunctuation) {
  EXPECT_EQ(words_by(BleuTokenizer::character, "é1.5\u00a0😀"), "é 1 . 5 😀");
  EXPECT_EQ(words_by(BleuTokenizer::none, "é1.5,\u00a0😀"), "é1.5, 😀");
}

}  // namespace
}  // namespace xtrain::scoring
