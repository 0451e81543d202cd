#pragma once

#include <string>
#include <string_view>

#include "xtrain/text/regex.h"

// The steps that the tokenizers of BLEU and TER share. To isolate is to put a space on each side.

namespace xtrain {

std::string isolate_each(std::string_view text, const Regex& wanted);

// Isolates ASCII punctuation, except the four marks that occur inside words and numbers: ' , - .
std::string isolate_ascii_symbols(std::string_view text);

// Isolates marks, but leaves "3.5" and "1,000" whole. Matches do not overlap, and that shows in
// runs such as "a..5".
class MarksOutsideNumbers {
 public:
  // Each is the pattern of one character.
  MarksOutsideNumbers(std::string_view mark, std::string_view not_digit);

  std::string isolate(std::string_view text) const;

 private:
  Regex after_other_;
  Regex before_other_;
};

// Isolates full stops and commas outside numbers, and hyphens after digits.
std::string isolate_number_marks(std::string_view text);

}  // namespace xtrain
