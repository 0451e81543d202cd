#include "xtrain/annotators/multiword_lexicon.h"

#include <algorithm>
#include "xtrain/annotators/cantillation.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::u32string lowered(std::string_view text) {
  std::u32string characters = to_characters(text);
  std::ranges::transform(characters, characters.begin(), lower_case);
  return characters;
}

bool can_begin_word(std::u32string_view token, size_t at) {
  return !is_space(token[at]) && graphemes_of(to_utf8(token.substr(at - 1, 2))).size() == 2;
}

std::u32string find_points(std::span<const std::string> entries) {
  constexpr int64_t kTimesAsOftenInTokens = 4;
  std::map<char32_t, int64_t> surplus;
  for (const std::string& entry : entries) {
    bool in_token = true;
    for (const char32_t character : to_characters(entry)) {
      if (character == '\t') in_token = false;
      if (major_category(character) == 'M')
        surplus[character] += in_token ? 1 : -kTimesAsOftenInTokens;
    }
  }
  std::u32string points;
  for (const auto& [mark, count] : surplus) {
    if (count > 0) points += mark;
  }
  return points;
}

// Gives the words the token's own letters for as long as they spell it, and its first capital.
std::vector<std::string> cased_like(std::u32string_view token, std::vector<std::u32string> words) {
  if (lower_case(token[0]) != token[0]) words[0][0] = upper_case(words[0][0]);
  std::vector<std::string> cased;
  for (std::u32string& word : words) {
    for (char32_t& letter : word) {
      const bool same = !token.empty() && lower_case(token[0]) == lower_case(letter);
      if (same) letter = token[0];
      token.remove_prefix(same ? 1 : token.size());
    }
    cased.push_back(to_utf8(word));
  }
  return cased;
}

}  // namespace

std::string MultiwordLexicon::entry(std::string_view token, std::span<const std::string> words,
                                    Folding folding) {
  std::string text = to_utf8(lowered(folded(token, folding)));
  for (const std::string& word : words)
    text.append("\t").append(to_utf8(lowered(folded(word, folding))));
  return text;
}

MultiwordLexicon::MultiwordLexicon(std::span<const std::string> entries, Folding folding)
    : folding_(folding), points_(folding == Folding::plain ? find_points(entries) : U"") {
  for (const std::string& entry : entries) {
    Words words;
    for (const std::string_view field : split(entry, '\t')) words.push_back(to_characters(field));
    const std::u32string pointed = unchanted(words.front());
    const std::u32string token = unpointed(pointed);
    words.erase(words.begin());
    by_token_.emplace(pointed, words);
    words_.insert(words.begin(), words.end());
    by_unpointed_token_.emplace(token, words);
    const size_t last = words.at(words.size() - 1).size();
    if (folding == Folding::plain && last < token.size() && token.ends_with(words.back())) {
      const Words before(words.begin(), words.end() - 1);
      ++by_beginning_.try_emplace(token.substr(0, token.size() - last), Affix{before})
            .first->second.tokens;
    }
    const size_t stem = std::ranges::mismatch(token, words[0]).in1 - token.begin();
    words[0].erase(0, stem);
    if (stem > 0 && stem < token.size())
      ++by_ending_.try_emplace(token.substr(stem), Affix{words}).first->second.tokens;
  }
}

std::u32string MultiwordLexicon::unchanted(std::u32string token) const {
  std::erase_if(token, [&](char32_t one) {
    return is_cantillation(one) && points_.find(one) != std::u32string::npos;
  });
  return token;
}

std::u32string MultiwordLexicon::unpointed(std::u32string token) const {
  std::erase_if(token, [&](char32_t one) { return points_.find(one) != std::u32string::npos; });
  return token;
}

MultiwordLexicon::Words MultiwordLexicon::divide(const std::u32string& token) const {
  if (const auto known = by_token_.find(token); known != by_token_.end()) return known->second;
  const std::u32string letters = unpointed(token);
  const auto alike = by_unpointed_token_.find(letters);
  return alike != by_unpointed_token_.end() ? alike->second : divide_by_affix(letters);
}

// The longest known ending or beginning decides: of the two, the one that more tokens have.
MultiwordLexicon::Words MultiwordLexicon::divide_by_affix(const std::u32string& token) const {
  constexpr size_t kLongestAffix = 16;
  if (token.empty()) return {};
  const size_t longest = std::min(kLongestAffix, token.size() - 1);
  Affix best;
  for (size_t size = longest; size > 0 && best.tokens == 0; --size) {
    const size_t stem = token.size() - size;
    const auto known = by_ending_.find(token.substr(stem));
    if (known == by_ending_.end() || is_space(token[stem - 1])) continue;
    if (folding_ == Folding::plain && known->second.words[0].empty() &&
        !can_begin_word(token, stem))
      continue;
    best = known->second;
    best.words[0].insert(0, token, 0, stem);
  }
  for (size_t size = longest; size > 0; --size) {
    const auto known = by_beginning_.find(token.substr(0, size));
    if (known == by_beginning_.end() || !can_begin_word(token, size)) continue;
    if (known->second.tokens <= best.tokens) continue;
    best = known->second;
    best.words.push_back(token.substr(size));
    break;
  }
  return best.words;
}

std::u32string MultiwordLexicon::key_of(std::string_view token) const {
  return unchanted(lowered(folded(token, folding_)));
}

std::vector<std::string> MultiwordLexicon::words_of(std::string_view token) const {
  return as_typed(token, divide(key_of(token)));
}

std::vector<std::string> MultiwordLexicon::as_typed(std::string_view token,
                                                    const Words& found) const {
  if (found.empty()) return {std::string(token)};
  std::vector<std::string> words = cased_like(to_characters(folded(token, folding_)), found);
  if (folding_ == Folding::none) return words;
  const bool is_curly = token.find("’") != std::string_view::npos;
  for (std::string& word : words) {
    word = accented_like(token, is_curly ? replace_all(word, "'", "’") : word);
  }
  return words;
}

}  // namespace xtrain
