#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/formats/sentence.h"

namespace xtrain {

// A stretch of a text, in code points, as Python indexes a string, and in bytes.
struct Extent {
  size_t start = 0;
  size_t end = 0;
  size_t start_byte = 0;
  size_t end_byte = 0;

  // From this one's start to the other's end.
  Extent through(const Extent& last) const { return {start, last.end, start_byte, last.end_byte}; }
  std::string_view in(std::string_view text) const {
    return text.substr(start_byte, end_byte - start_byte);
  }
};

// Finds tokens, one after another, in the text that they were cut from. They may differ from it in
// white space and in Unicode normalisation.
class TokenLocator {
 public:
  explicit TokenLocator(std::string_view text);

  // Nothing if the text does not go on with this token, and then for all later ones.
  std::optional<Extent> next(std::string_view token);
  // The extent of each word of the next sentence. Those of a multiword token divide it if they
  // spell it, and else each has all of it. Empty if the sentence is not found.
  std::vector<Extent> next(const Sentence& sentence);

 private:
  Extent extent_of(size_t begin, size_t end) const {
    return units_[unit_of_byte_[begin]].through(units_[unit_of_byte_[end - 1]]);
  }

  std::string letters_;                 // The text in NFC, without white space.
  std::vector<Extent> units_;           // Code points or, if the text is not in NFC, graphemes.
  std::vector<uint32_t> unit_of_byte_;  // For each byte of letters_.
  size_t done_ = 0;
};

}  // namespace xtrain
