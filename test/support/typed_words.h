#pragma once

#include <array>
#include <string>
#include <vector>

#include "xtrain/base/random.h"

namespace xtrain::test {

// One grapheme, in NFC and in another way of typing it: NFD, or ’ for '.
struct TypedLetter {
  const char* plain;
  const char* other = plain;
};

constexpr auto kTypedLetters = std::to_array<TypedLetter>({
    {"a"},
    {"B"},
    {"7"},
    {"#"},
    {"'", "’"},
    {"\u00E9", "e\u0301"},
    {"\u1EC7", "e\u0323\u0302"},             // Vietnamese
    {"\u1ECD\u0300", "o\u0323\u0300"},       // Yoruba
    {"\u0130", "I\u0307"},                   // Turkish
    {"\u03AC", "\u03B1\u0301"},              // Greek
    {"\u0439", "\u0438\u0306"},              // Russian
    {"\u0622", "\u0627\u0653"},              // Arabic
    {"\u06CC\u200C"},                        // Persian, with a non-joiner
    {"\u05D1\u05B0\u05BC"},                  // Hebrew
    {"\u0915\u093F"},                        // Hindi
    {"\u0B95\u0BCA", "\u0B95\u0BC6\u0BBE"},  // Tamil
    {"\u0E19\u0E49\u0E33"},                  // Thai
    {"\u1200"},                              // Amharic
    {"\uD55C", "\u1112\u1161\u11AB"},        // Korean
    {"\u304C", "\u304B\u3099"},              // Japanese
    {"\u732B"},
    {"\uFF0C"},
    {"\u00B2"},
    {"\u2764\uFE0F"},
    {"\U0001F44D\U0001F3FD"},
    {"\U0001F469\u200D\U0001F373"},
    {"\U0001F1F0\U0001F1EA"},
});

struct TypedWord {
  std::string plain;
  std::string other;
  std::vector<std::string> graphemes;  // Of `other`.
};

inline TypedWord draw_typed_word(Random& random) {
  TypedWord word;
  for (uint64_t left = 1 + random.below(4); left > 0; --left) {
    const TypedLetter& letter = kTypedLetters.at(random.below(kTypedLetters.size()));
    word.plain += letter.plain;
    word.other += word.graphemes.emplace_back(letter.other);
  }
  return word;
}

}  // namespace xtrain::test
