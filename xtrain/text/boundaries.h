#pragma once

#include <string_view>
#include <vector>

// Where characters and words begin and end, by Unicode's rules (UAX #29).

namespace xtrain {

// The characters that a reader sees, each with its accents, joiners and modifiers.
std::vector<std::string_view> graphemes_of(std::string_view text);

// The words, numbers and punctuation marks, without the white space. A word ends after an
// apostrophe, as in "l'eau". Scripts without spaces are divided by ICU's dictionaries.
std::vector<std::string_view> words_and_marks_of(std::string_view text);

// Whether the character's script is written without spaces between words, as Chinese and Thai are.
bool is_of_unspaced_script(char32_t character);

}  // namespace xtrain
