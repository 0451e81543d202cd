#include "xtrain/metrics/graph_matching/assignment.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace xtrain {

std::vector<size_t> best_assignment(std::span<const double> profits, size_t size, size_t& steps) {
  const size_t none = size;
  std::vector<size_t> column_of(size, none), row_of(size, none), reached_from(size), order(size);
  std::vector<double> price(size), distance(size);
  // Each assigned row holds a column that is its cheapest by this measure.
  const auto cost = [&](size_t row, size_t column) {
    return price[column] - profits[row * size + column];
  };

  for (size_t newcomer = 0; newcomer < size; ++newcomer) {
    // Dijkstra's search for a free column. `order` begins with those that are settled.
    std::iota(order.begin(), order.end(), 0);
    std::ranges::fill(distance, std::numeric_limits<double>::infinity());
    size_t settled = 0, column = none;
    for (size_t row = newcomer; row != none; row = row_of[column]) {
      const double base = column == none ? 0 : distance[column] - cost(row, column);
      size_t nearest = settled;
      steps += size - settled;
      for (size_t i = settled; i < size; ++i) {
        const size_t other = order[i];
        if (base + cost(row, other) < distance[other]) {
          distance[other] = base + cost(row, other);
          reached_from[other] = row;
        }
        // Ties are common, and a free column ends the search.
        const double lead = distance[order[nearest]] - distance[other];
        if (lead > 0 || (lead == 0 && row_of[other] == none)) nearest = i;
      }
      std::swap(order[settled], order[nearest]);
      column = order[settled++];
    }

    for (size_t i = 0; i < settled; ++i) price[order[i]] += distance[column] - distance[order[i]];
    while (column != none) {
      const size_t row = row_of[column] = reached_from[column];
      std::swap(column, column_of[row]);
    }
  }
  return column_of;
}

}  // namespace xtrain
