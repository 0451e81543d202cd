#include "xtrain/metrics/symbols.h"

#include "xtrain/text/unicode.h"

namespace xtrain {

Symbols WordNumbers::number(std::span<const std::string_view> words) {
  Symbols symbols;
  for (const std::string_view word : words) {
    const auto next = static_cast<char32_t>(numbers_.size());
    symbols += numbers_.try_emplace(std::string(word), next).first->second;
  }
  return symbols;
}

Symbols WordNumbers::number(std::string_view line) { return number(split_words(line)); }

Symbols characters_without_spaces(std::string_view line) {
  Symbols characters = to_characters(line);
  std::erase_if(characters, is_space);
  return characters;
}

}  // namespace xtrain
