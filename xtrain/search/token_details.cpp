#include "xtrain/search/token_details.h"

#include <algorithm>

#include "xtrain/search/token_words.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::vector<std::string_view> words_to_align(std::string_view text) {
  std::vector<std::string_view> words;
  for (const std::string_view run : split_words(text)) {
    const std::vector<std::string_view> own =
        std::ranges::any_of(to_characters(run), is_of_unspaced_script) ? words_and_marks_of(run)
                                                                       : std::vector{run};
    words.insert(words.end(), own.begin(), own.end());
  }
  return words;
}

std::vector<int> word_of_each_token(const TokenizedText& tokenized) {
  const std::string composed = to_composed(tokenized.text);
  return words_of_tokens(tokenized.reader, tokenized.ids, words_to_align(composed));
}

// A full stop at a word's end should not decide what the word translates.
float say_of(const Reader& reader, Token token) {
  constexpr float kSayOfAMark = 0.1F;
  const auto is_mark = [](char32_t one) { return major_category(one) == 'P'; };
  return std::ranges::all_of(to_characters(reader.decode({&token, 1})), is_mark) ? kSayOfAMark : 1;
}

}  // namespace

std::vector<ScoredToken> scored_tokens(const Reader& reader, TokenSpan output, const Trail& trail) {
  std::vector<ScoredToken> tokens;
  for (const Token& id : output)
    tokens.push_back(
        {id == kEndToken ? "</s>" : reader.spell({&id, 1}), trail.scores[tokens.size()]});
  return tokens;
}

Alignment align_by_attention(const TokenizedText& source, std::string_view typed,
                             const TokenizedText& output, const Trail& trail) {
  if (trail.attention.size() != output.ids.size())
    throw InputError("alignments need a model with attention");
  const std::vector<std::string_view> source_words = words_to_align(typed);
  const std::vector<std::string_view> words = words_to_align(output.text);
  const auto tag_words = std::ssize(words_to_align(source.text)) - std::ssize(source_words);
  const std::vector<int> of_source = word_of_each_token(source);
  const std::vector<int> of_output = word_of_each_token(output);

  std::vector weights(words.size(), std::vector<float>(source_words.size()));
  for (size_t step = 0; step < of_output.size(); ++step) {
    if (of_output[step] == std::ssize(words)) break;
    const std::vector<float>& attention = trail.attention[step];
    const float say = say_of(output.reader, output.ids[step]);
    for (size_t place = 0; place < attention.size(); ++place) {
      // An encoder may have shortened the source.
      const int64_t word = of_source[place * of_source.size() / attention.size()] - tag_words;
      if (word >= 0 && word < std::ssize(source_words))
        weights[of_output[step]][word] += say * attention[place];
    }
  }
  Alignment alignment{{source_words.begin(), source_words.end()}, {words.begin(), words.end()}, {}};
  for (int word = 0; word < std::ssize(words); ++word) {
    const auto most = std::ranges::max_element(weights[word]);
    if (most != weights[word].end() && *most > 0)
      alignment.links.emplace_back(most - weights[word].begin(), word);
  }
  return alignment;
}

}  // namespace xtrain
