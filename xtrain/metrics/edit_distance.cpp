#include "xtrain/metrics/edit_distance.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace xtrain {
namespace {

constexpr size_t kRowsPerStrip = 64;

// Myers (1999): a strip of rows of the table, held as the bits of the differences between
// neighbouring cells. `steps` has those along the row above the strip, and gets those along its
// last row. `rows_of` has, for each symbol, the bits of the rows that hold it.
void cross_strip(SymbolsView columns, std::span<const uint64_t> rows_of, size_t height,
                 std::span<int8_t> steps) {
  uint64_t rises_down = ~uint64_t{0};
  uint64_t falls_down = 0;
  for (size_t j = 0; j < columns.size(); ++j) {
    const uint64_t rise_above = steps[j] > 0 ? 1 : 0;
    const uint64_t fall_above = steps[j] < 0 ? 1 : 0;
    const uint64_t equal = rows_of[columns[j]];
    const uint64_t vertical = equal | falls_down;
    const uint64_t seeds = equal | fall_above;
    const uint64_t horizontal = (((seeds & rises_down) + rises_down) ^ rises_down) | seeds;
    const uint64_t rises = falls_down | ~(horizontal | rises_down);
    const uint64_t falls = rises_down & horizontal;
    steps[j] = static_cast<int8_t>(((rises >> (height - 1)) & 1) - ((falls >> (height - 1)) & 1));
    const uint64_t rises_above = (rises << 1) | rise_above;
    rises_down = (falls << 1) | fall_above | ~(vertical | rises_above);
    falls_down = rises_above & vertical;
  }
}

}  // namespace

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

  // Symbols are numbered by their place among those of `b`. Any other gets the next number.
  Symbols alphabet(b);
  std::ranges::sort(alphabet);
  alphabet.erase(std::ranges::unique(alphabet).begin(), alphabet.end());
  const auto number_of = [&](char32_t symbol) -> char32_t {
    const auto found = std::ranges::lower_bound(alphabet, symbol);
    return found != alphabet.end() && *found == symbol ? found - alphabet.begin() : alphabet.size();
  };
  Symbols columns(a);
  std::ranges::transform(columns, columns.begin(), number_of);

  std::vector<int8_t> steps(a.size(), 1);
  std::vector<uint64_t> rows_of(alphabet.size() + 1);
  for (size_t top = 0; top < b.size(); top += kRowsPerStrip) {
    const SymbolsView strip = b.substr(top, kRowsPerStrip);
    for (size_t i = 0; i < strip.size(); ++i) rows_of[number_of(strip[i])] |= uint64_t{1} << i;
    cross_strip(columns, rows_of, strip.size(), steps);
    for (const char32_t symbol : strip) rows_of[number_of(symbol)] = 0;
  }
  return std::accumulate(steps.begin(), steps.end(), std::ssize(b));
}

}  // namespace xtrain
