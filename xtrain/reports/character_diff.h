#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

// What became of each character of two lines, after CharCut (Lardilleux and Lepage, 2017).
struct CharacterDiff {
  enum class Fate : uint8_t { unmatched, kept, moved };

  std::vector<Fate> output;
  std::vector<Fate> reference;

  // The unmatched characters of both lines, and the moved ones once.
  size_t cost() const;
};

CharacterDiff diff_characters(SymbolsView output, SymbolsView reference, size_t match_size);

}  // namespace xtrain
