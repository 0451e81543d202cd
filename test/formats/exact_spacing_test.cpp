#include "xtrain/formats/exact_spacing.h"

#include <fmt/ranges.h>
#include "test/support/scratch.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/guessed_spacing.h"

namespace xtrain::test {
namespace {

std::vector<std::string> misc_fields(const Sentence& sentence) {
  std::vector<std::string> fields;
  for (const std::string& line : sentence.lines())
    fields.push_back(line.substr(line.rfind('\t') + 1));
  return fields;
}

std::string with_guessed_spaces(const std::vector<std::string>& words) {
  std::vector<SurfaceToken> tokens;
  for (const std::string& word : words) tokens.push_back({word, tokens.size(), 1, true});
  guess_spacing(tokens);
  std::string text;
  for (const SurfaceToken& token : tokens) text += token.form + (token.space_after ? " " : "");
  return text;
}

}  // namespace

TEST(ExactSpacing, NotesEveryGapAndRange) {
  std::vector sentences{empty_conll_sentence()};
  add_token(sentences[0], "Hà Nội", std::array<std::string, 1>{"Hà Nội"}, true);
  add_token(sentences[0], "del", std::array<std::string, 2>{"de", "el"}, true);
  add_token(sentences[0], "😀", std::array<std::string, 1>{"😀"}, true);
  add_token(sentences[0], ".", std::array<std::string, 1>{"."}, true);
  sentences[0].set(3, "NER", "O");
  note_exact_spacing(sentences, "\tHà\nNội del\u00a0 😀.\r\n", 100);
  EXPECT_THAT(misc_fields(sentences[0]),
              ElementsAre(R"(SpacesBefore=\t|SpacesInToken=Hà\nNội|TokenRange=101:107)",
                          R"(TokenRange=108:111|SpacesAfter=\u00A0\s)", "_", "_",
                          "TokenRange=113:114|SpaceAfter=No|NER=O",
                          R"(TokenRange=114:115|SpacesAfter=\r\n)"));
  normalise_spacing(sentences);
  EXPECT_THAT(misc_fields(sentences[0]),
              ElementsAre("TokenRange=101:107", "TokenRange=108:111", "_", "_",
                          "TokenRange=113:114|SpaceAfter=No|NER=O", "TokenRange=114:115"));
}

TEST(GuessedSpacing, LetsPunctuationClingAndLeavesChineseWhole) {
  EXPECT_EQ(with_guessed_spaces({"Ọlá", ",", "wá", "(", "lónìí", ")", "."}), "Ọlá, wá (lónìí). ");
  EXPECT_THAT(with_guessed_spaces({"我", "在", "北京", "。"}), testing::StartsWith("我在北京。"));
}

}  // namespace xtrain::test
