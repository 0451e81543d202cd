#include "xtrain/reports/common_pieces.h"

#include <algorithm>
#include <queue>
#include <tuple>

#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool is_word_character(char32_t character) {
  const char kind = major_category(character);
  return kind == 'L' || kind == 'N' || character == U'_';
}

class MatchedLine {
 public:
  explicit MatchedLine(SymbolsView text) : taken_(text.size()) {
    for (const char32_t character : text) in_word_.push_back(is_word_character(character));
  }

  size_t size() const { return taken_.size(); }
  bool in_word(size_t at) const { return in_word_[at]; }
  // Whether a cut before `at` leaves the words whole.
  bool is_edge(size_t at) const {
    return at == 0 || at == size() || !in_word_[at - 1] || !in_word_[at];
  }

  bool is_taken(size_t at) const { return taken_[at]; }
  void take(size_t at, size_t count) { std::fill_n(taken_.begin() + at, count, true); }

 private:
  std::vector<bool> in_word_;
  std::vector<bool> taken_;
};

struct ShorterOrLater {
  bool operator()(const CommonPiece& a, const CommonPiece& b) const {
    return std::tie(a.size, b.in_output, b.in_reference) <
           std::tie(b.size, a.in_output, a.in_reference);
  }
};

// For each pair of places, the equal characters from there on, if a piece might begin there.
std::vector<CommonPiece> equal_runs(SymbolsView output, SymbolsView reference, size_t match_size) {
  std::vector<CommonPiece> runs;
  std::vector<size_t> sizes(reference.size() + 1);
  for (size_t i = output.size(); i-- > 0;) {
    for (size_t j = 0; j < reference.size(); ++j) {
      const size_t size = sizes[j] = output[i] == reference[j] ? sizes[j + 1] + 1 : 0;
      const bool at_an_end =
          i + j == 0 || (i + size == output.size() && j + size == reference.size());
      if (size >= (at_an_end ? 1 : match_size)) runs.push_back({i, j, size});
    }
  }
  return runs;
}

// The size of the longest piece that begins `run` and is still free; 0 if there is none.
size_t longest_allowed(const CommonPiece& run, const MatchedLine& output,
                       const MatchedLine& reference, size_t match_size) {
  const size_t i = run.in_output;
  const size_t j = run.in_reference;
  const auto cuts_no_word = [&](size_t offset) {
    return output.is_edge(i + offset) && reference.is_edge(j + offset);
  };
  size_t longest = 0;
  size_t words = 0;
  for (size_t size = 1; size <= run.size; ++size) {
    const size_t last = size - 1;
    if (output.is_taken(i + last) || reference.is_taken(j + last)) break;
    if (output.in_word(i + last) && (last == 0 || output.is_edge(i + last))) ++words;
    const bool whole = cuts_no_word(0) && cuts_no_word(size);
    const bool at_an_end =
        i + j == 0 || (i + size == output.size() && j + size == reference.size());
    if (size >= match_size ? whole || words <= 1 : whole && at_an_end) longest = size;
  }
  return longest;
}

}  // namespace

std::vector<CommonPiece> find_common_pieces(SymbolsView output, SymbolsView reference,
                                            size_t match_size) {
  MatchedLine output_line(output);
  MatchedLine reference_line(reference);
  // A size in the queue is an upper bound, which is made exact only when its turn comes.
  std::priority_queue queue(ShorterOrLater(), equal_runs(output, reference, match_size));
  std::vector<CommonPiece> pieces;
  while (!queue.empty()) {
    const CommonPiece run = queue.top();
    queue.pop();
    const size_t size = longest_allowed(run, output_line, reference_line, match_size);
    if (size == run.size) {
      output_line.take(run.in_output, size);
      reference_line.take(run.in_reference, size);
      pieces.push_back(run);
    } else if (size > 0) {
      queue.push({run.in_output, run.in_reference, size});
    }
  }
  std::ranges::sort(pieces, {}, &CommonPiece::in_output);
  return pieces;
}

}  // namespace xtrain
