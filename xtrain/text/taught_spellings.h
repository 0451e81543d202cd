#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "xtrain/base/files.h"

namespace xtrain {

// Unicode can spell one letter in several ways: é as one character or two, and its marks in any
// order. Models work in Normalization Form C, and this brings their output back to the spelling
// that their targets most often had.
class TaughtSpellings {
 public:
  // Lists the graphemes whose usual spelling in the files is not NFC, one a line. Entries of
  // `earlier` are kept unless the files have that grapheme.
  static std::string learn(std::span<const Path> files, std::string_view earlier = "");

  TaughtSpellings() = default;
  explicit TaughtSpellings(std::string_view learnt);

  // The result is canonically equivalent to `text`.
  std::string apply(std::string text) const;

 private:
  std::unordered_map<std::string, std::string> by_composed_;
};

// What may be read for a character that a vocabulary lacks: the other apostrophe, a plain space,
// nothing for what is invisible, or else its compatible form (NFKC), which may be itself.
std::u32string plainer_form(char32_t character);

// Replaces each ’ by '.
std::string with_straight_apostrophes(std::string_view text);

}  // namespace xtrain
