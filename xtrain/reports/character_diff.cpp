#include "xtrain/reports/character_diff.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "xtrain/reports/common_pieces.h"

namespace xtrain {
namespace {

// The pieces that are in the same order in both lines and, of such choices, cover most.
std::vector<CommonPiece> pieces_in_order(std::span<const CommonPiece> pieces) {
  const size_t none = pieces.size();
  std::vector<size_t> covered(pieces.size() + 1);  // By the best chain that ends with this piece.
  std::vector<size_t> previous(pieces.size(), none);
  size_t last = none;
  for (size_t i = 0; i < pieces.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (pieces[j].in_reference < pieces[i].in_reference && covered[j] > covered[previous[i]]) {
        previous[i] = j;
      }
    }
    covered[i] = covered[previous[i]] + pieces[i].size;
    if (covered[i] > covered[last]) last = i;
  }
  std::vector<CommonPiece> chain;
  for (size_t i = last; i != none; i = previous[i]) chain.push_back(pieces[i]);
  return chain;
}

// How many characters of the output the piece must pass to be in order; 0 if it is.
size_t distance_out_of_order(const CommonPiece& piece, std::span<const CommonPiece> in_order) {
  size_t distance = 0;
  for (const CommonPiece& other : in_order) {
    if (other.in_output < piece.in_output && other.in_reference > piece.in_reference) {
      distance = std::max(distance, piece.in_output - other.in_output);
    } else if (other.in_output > piece.in_output && other.in_reference < piece.in_reference) {
      distance = std::max(distance, other.in_output + other.size - piece.in_output - piece.size);
    }
  }
  return distance;
}

}  // namespace

size_t CharacterDiff::cost() const {
  return output.size() - std::ranges::count(output, Fate::kept) +
         std::ranges::count(reference, Fate::unmatched);
}

CharacterDiff diff_characters(SymbolsView output, SymbolsView reference, size_t match_size) {
  using Fate = CharacterDiff::Fate;
  CharacterDiff diff{.output = std::vector(output.size(), Fate::unmatched),
                     .reference = std::vector(reference.size(), Fate::unmatched)};
  const std::vector<CommonPiece> pieces = find_common_pieces(output, reference, match_size);
  const std::vector<CommonPiece> in_order = pieces_in_order(pieces);
  for (const CommonPiece& piece : pieces) {
    const size_t distance = distance_out_of_order(piece, in_order);
    // So short a match so far away is a coincidence.
    if (distance > std::exp(piece.size)) continue;
    const Fate fate = distance == 0 ? Fate::kept : Fate::moved;
    std::fill_n(diff.output.begin() + piece.in_output, piece.size, fate);
    std::fill_n(diff.reference.begin() + piece.in_reference, piece.size, fate);
  }
  return diff;
}

}  // namespace xtrain
