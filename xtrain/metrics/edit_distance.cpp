#include "xtrain/metrics/edit_distance.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace xtrain {

size_t edit_distance(SymbolsView a, SymbolsView b) {
  if (a.size() < b.size()) std::swap(a, b);
  // Equal ends need no edits, and the time for the rest is quadratic.
  while (!b.empty() && a.front() == b.front()) {
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
  while (!b.empty() && a.back() == b.back()) {
    a.remove_suffix(1);
    b.remove_suffix(1);
  }

  // row[j] is the distance between what has been read of `a` and the first j symbols of `b`.
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char32_t symbol : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t substituted = diagonal + (symbol == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min(substituted, std::min(row[j], row[j - 1]) + 1);
    }
  }
  return row.back();
}

}  // namespace xtrain
