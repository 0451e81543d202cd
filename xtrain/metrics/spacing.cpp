#include "xtrain/metrics/spacing.h"

#include <cstdint>

#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool is_ascii_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_not_ascii_digit(char32_t c) { return !is_ascii_digit(c); }
bool is_stop_or_comma(char32_t c) { return c == '.' || c == ','; }
bool is_hyphen(char32_t c) { return c == '-'; }

void append_alone(std::string& text, char32_t character) {
  text += ' ';
  append_utf8(text, character);
  text += ' ';
}

enum class OfPair : uint8_t { first, second };

// Isolates one character of each pair of neighbours that pass the two tests. Pairs do not overlap,
// as the matches of a regular expression do not, and that shows in runs such as "a..5".
std::string isolate_in_pairs(std::string_view text, CharacterTest first, CharacterTest second,
                             OfPair isolated) {
  const std::u32string characters = to_characters(text);
  std::string spaced;
  for (size_t i = 0; i < characters.size(); ++i) {
    if (i + 1 < characters.size() && first(characters[i]) && second(characters[i + 1])) {
      (isolated == OfPair::first ? append_alone : append_utf8)(spaced, characters[i]);
      (isolated == OfPair::second ? append_alone : append_utf8)(spaced, characters[++i]);
    } else {
      append_utf8(spaced, characters[i]);
    }
  }
  return spaced;
}

}  // namespace

bool always_stands_alone(char32_t c) {
  return std::u32string_view(UR"(!"#$%&()*+/:;<=>?@[\]^_`{|}~)").find(c) != std::u32string::npos;
}

std::string isolate_each(std::string_view text, CharacterTest wanted) {
  std::string spaced;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    (wanted(character) ? append_alone : append_utf8)(spaced, character);
  }
  return spaced;
}

std::string isolate_outside_numbers(std::string_view text, CharacterTest mark,
                                    CharacterTest not_digit) {
  return isolate_in_pairs(isolate_in_pairs(text, not_digit, mark, OfPair::second), mark, not_digit,
                          OfPair::first);
}

std::string isolate_number_marks(std::string_view text) {
  return isolate_in_pairs(isolate_outside_numbers(text, is_stop_or_comma, is_not_ascii_digit),
                          is_ascii_digit, is_hyphen, OfPair::second);
}

}  // namespace xtrain
