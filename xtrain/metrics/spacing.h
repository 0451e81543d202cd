#pragma once

#include <string>
#include <string_view>

// The steps that the tokenizers of BLEU and TER share. To isolate is to put a space on each side.

namespace xtrain {

using CharacterTest = bool (*)(char32_t);

// ASCII punctuation but for the four marks that occur inside words and numbers: ' , - .
bool always_stands_alone(char32_t c);

std::string isolate_each(std::string_view text, CharacterTest wanted);

// Leaves "3.5" and "1,000" whole.
std::string isolate_outside_numbers(std::string_view text, CharacterTest mark,
                                    CharacterTest not_digit);

// Full stops and commas outside numbers, and hyphens after digits.
std::string isolate_number_marks(std::string_view text);

}  // namespace xtrain
