#pragma once

#include <cstddef>
#include <vector>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

// Characters that two lines share. The places count characters.
struct CommonPiece {
  size_t in_output = 0;
  size_t in_reference = 0;
  size_t size = 0;
};

// Pieces that do not overlap, chosen longest first and returned in the output's order. A piece is
// whole words and punctuation, or else touches only one word. It has at least `match_size`
// characters, unless it is whole words that begin both lines or end both.
std::vector<CommonPiece> find_common_pieces(SymbolsView output, SymbolsView reference,
                                            size_t match_size);

}  // namespace xtrain
