#include "xtrain/metrics/ter_edits.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

namespace xtrain {
namespace {

constexpr size_t kLongestPhrase = 10;
constexpr size_t kFarthestMove = 50;
constexpr size_t kMostMovesTried = 1000;  // For one pair of lines, over all rounds.
constexpr size_t kBandRadius = 25;

struct WordAlignment {
  std::vector<bool> hypothesis_right;
  std::vector<bool> reference_right;
  // How many words of the hypothesis go with the first j of the reference.
  std::vector<size_t> consumed;
};

// Edit distances between prefixes, kept only near the table's diagonal. Moves leave the length of
// a hypothesis as it is, so one table serves them all.
class EditBand {
 public:
  EditBand(size_t hypothesis_length, SymbolsView reference)
      : reference_(reference), rows_(hypothesis_length + 1) {
    const double slope = static_cast<double>(reference.size()) / hypothesis_length;
    // On a steep diagonal, neighbouring rows must still touch.
    const size_t radius =
        kBandRadius + (slope / 2 > kBandRadius ? static_cast<size_t>(std::ceil(slope / 2)) : 0);
    for (size_t i = 1; i < rows_.size(); ++i) {
      const auto centre = static_cast<size_t>(i * slope);
      rows_[i].first = centre - std::min(centre, radius);
      rows_[i].costs.resize(std::min(centre + radius, reference.size() + 1) - rows_[i].first);
    }
  }

  size_t distance(SymbolsView hypothesis) {
    for (size_t i = 1; i < rows_.size(); ++i) {
      Row& row = rows_[i];
      for (size_t j = row.first; j < row.first + row.costs.size(); ++j) {
        size_t best = cost(i - 1, j) + 1;
        if (j > 0) best = std::min({best, cost_of_pairing(hypothesis, i, j), cost(i, j - 1) + 1});
        row.costs[j - row.first] = best;
      }
    }
    return cost(hypothesis.size(), reference_.size());
  }

  // The word alignment of the hypothesis that was last given to distance().
  WordAlignment align(SymbolsView hypothesis) const {
    size_t i = hypothesis.size();
    size_t j = reference_.size();
    WordAlignment alignment{std::vector<bool>(i), std::vector<bool>(j), std::vector<size_t>(j + 1)};
    while (i > 0 && j > 0) {
      if (cost(i, j) == cost_of_pairing(hypothesis, i, j)) {
        alignment.consumed[j--] = i--;
        alignment.hypothesis_right[i] = alignment.reference_right[j] =
            hypothesis[i] == reference_[j];
      } else if (cost(i, j) == cost(i - 1, j) + 1) {
        --i;
      } else {
        alignment.consumed[j--] = i;
      }
    }
    return alignment;
  }

 private:
  struct Row {
    size_t first = 0;
    std::vector<size_t> costs;
  };

  size_t cost(size_t i, size_t j) const {
    if (i == 0) return j;
    const Row& row = rows_[i];
    const bool inside = j >= row.first && j - row.first < row.costs.size();
    return inside ? row.costs[j - row.first] : std::numeric_limits<size_t>::max() / 2;
  }

  size_t cost_of_pairing(SymbolsView hypothesis, size_t i, size_t j) const {
    return cost(i - 1, j - 1) + (hypothesis[i - 1] == reference_[j - 1] ? 0 : 1);
  }

  SymbolsView reference_;
  std::vector<Row> rows_;
};

struct PhraseMove {
  size_t from;
  size_t length;
  size_t to;

  Symbols applied_to(const Symbols& words) const {
    Symbols moved = Symbols(words).erase(from, length);
    const size_t place = to > from + length ? to - length : std::min(to, moved.size());
    return moved.insert(place, words, from, length);
  }
};

// A phrase may move to where the reference has it, if a word is now wrong in both places. The
// list stops growing once it has reached `limit`.
std::vector<PhraseMove> list_moves(SymbolsView hypothesis, SymbolsView reference,
                                   const WordAlignment& alignment, size_t limit) {
  std::vector<PhraseMove> moves;
  for (size_t i = 0; i < hypothesis.size() && moves.size() < limit; ++i) {
    const size_t end = std::min(reference.size(), i + kFarthestMove + 1);
    for (size_t j = i - std::min(i, kFarthestMove); j < end; ++j) {
      const size_t longest =
          std::min({kLongestPhrase, hypothesis.size() - i, reference.size() - j});
      bool right_here = true;
      bool right_there = true;
      for (size_t n = 0; n < longest && hypothesis[i + n] == reference[j + n]; ++n) {
        right_here = right_here && alignment.hypothesis_right[i + n];
        right_there = right_there && alignment.reference_right[j + n];
        const size_t counterpart = alignment.consumed[j + 1];
        const bool into_itself = counterpart > i && counterpart <= i + n + 1;
        if (right_here || right_there || into_itself) continue;
        for (size_t k = j; k <= j + n + 1; ++k) {
          const size_t to = alignment.consumed[k];
          if (k == j || to != alignment.consumed[k - 1]) moves.push_back({i, n + 1, to});
        }
      }
    }
  }
  return moves;
}

}  // namespace

size_t count_ter_edits(SymbolsView hypothesis, SymbolsView reference) {
  if (hypothesis.empty() || reference.empty()) return hypothesis.size() + reference.size();
  EditBand band(hypothesis.size(), reference);
  Symbols words(hypothesis);
  size_t budget = kMostMovesTried;
  for (size_t made = 0;; ++made) {
    const size_t distance = band.distance(words);
    const std::vector<PhraseMove> moves = list_moves(words, reference, band.align(words), budget);
    if (moves.empty() || moves.size() >= budget) return made + distance;
    budget -= moves.size();

    // Rank moves by the fewest edits left, then the longest phrase, then the earliest.
    std::vector<std::tuple<size_t, size_t, size_t, size_t>> ranks;
    ranks.reserve(moves.size());
    for (const PhraseMove& move : moves) {
      ranks.emplace_back(band.distance(move.applied_to(words)), kLongestPhrase - move.length,
                         move.from, move.to);
    }
    const auto best = std::ranges::min_element(ranks);
    if (std::get<0>(*best) >= distance) return made + distance;
    words = moves[best - ranks.begin()].applied_to(words);
  }
}

}  // namespace xtrain
