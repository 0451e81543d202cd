#include "xtrain/search/viterbi.h"

#include <algorithm>

namespace xtrain {

Tokens best_labels(kernels::ConstRows scores, size_t rows, kernels::ConstRows transitions,
                   Token labels) {
  std::vector<double> totals(transitions[labels], transitions[labels] + labels);
  std::vector<Tokens> before(rows, Tokens(labels));
  for (size_t row = 0; row < rows; ++row) {
    const std::vector<double> last = totals;
    for (Token label = 0; label < labels; ++label) {
      for (Token from = 0; row > 0 && from < labels; ++from) {
        const double total = last[from] + transitions[from][label];
        if (from > 0 && total <= totals[label]) continue;
        totals[label] = total;
        before[row][label] = from;
      }
      totals[label] += scores[row][label] + (row + 1 == rows ? transitions[label][labels] : 0);
    }
  }
  Tokens path(rows);
  auto label = static_cast<Token>(std::ranges::max_element(totals) - totals.begin());
  for (size_t row = rows; row-- > 0; label = before[row][label]) path[row] = label;
  return path;
}

}  // namespace xtrain
