#include "xtrain/formats/multiword_lexicon.h"

#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::u32string lowered(std::string_view text) {
  std::u32string characters = to_characters(text);
  std::ranges::transform(characters, characters.begin(), lower_case);
  return characters;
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

std::string MultiwordLexicon::entry(std::string_view token, std::span<const std::string> words) {
  std::string text = to_utf8(lowered(token));
  for (const std::string& word : words) text.append("\t").append(to_utf8(lowered(word)));
  return text;
}

MultiwordLexicon::MultiwordLexicon(std::span<const std::string> entries) {
  for (const std::string& entry : entries) {
    Words words;
    for (const std::string_view field : split(entry, '\t')) words.push_back(to_characters(field));
    const std::u32string token = words.front();
    words.erase(words.begin());
    by_token_.emplace(token, words);
    const size_t stem = std::ranges::mismatch(token, words.at(0)).in1 - token.begin();
    words[0].erase(0, stem);
    if (stem > 0 && stem < token.size()) by_ending_.emplace(token.substr(stem), words);
  }
}

std::vector<std::string> MultiwordLexicon::words_of(std::string_view token) const {
  constexpr size_t kLongestEnding = 16;
  const std::u32string lower = lowered(token);
  if (const auto known = by_token_.find(lower); known != by_token_.end()) {
    return cased_like(to_characters(token), known->second);
  }
  for (size_t size = std::min(kLongestEnding, lower.size() - 1); size > 0; --size) {
    const size_t stem = lower.size() - size;
    const auto known = by_ending_.find(lower.substr(stem));
    if (known == by_ending_.end() || is_space(lower[stem - 1])) continue;
    Words words = known->second;
    words[0].insert(0, lower, 0, stem);
    return cased_like(to_characters(token), words);
  }
  return {std::string(token)};
}

}  // namespace xtrain
