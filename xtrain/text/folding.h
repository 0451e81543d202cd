#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace xtrain {

// How a model reads words. `plain` is Normalization Form C with ' for ’, so that words which look
// alike are alike. Models of revision 1 read the characters as they are.
enum class Folding : uint8_t { none, plain };

// The latest revision of every part that has a Folding.
constexpr int kFoldingRevision = 2;
constexpr Folding folding_at(int revision) {
  return revision >= kFoldingRevision ? Folding::plain : Folding::none;
}

std::string folded(std::string_view text, Folding folding);

// Gives `text`, which is in NFC and was derived from `typed`, the encoding of accents that `typed`
// has.
std::string accented_like(std::string_view typed, std::string_view text);

}  // namespace xtrain
