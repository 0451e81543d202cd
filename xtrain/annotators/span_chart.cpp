#include "xtrain/annotators/span_chart.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace xtrain {
namespace {

// A number for each span [begin, end).
class Chart {
 public:
  explicit Chart(size_t words) : side_(words + 1), cells_(side_ * side_) {}

  double& operator()(size_t begin, size_t end) { return cells_[(begin * side_) + end]; }

 private:
  size_t side_;
  std::vector<double> cells_;
};

double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }

}  // namespace

// Each set is counted once, by its first outermost item: a span, or a word that is in none. Within
// a stretch, `below` sums the sets that lack the stretch itself, `all` those with or without it,
// and `item` those in which it is one item.
double log_sum_of_nestings(kernels::ConstRows scores, size_t words, kernels::Rows marginals) {
  Chart below(words);
  Chart item(words);
  Chart all(words);
  for (size_t width = 1; width <= words; ++width) {
    for (size_t begin = 0, end = width; end <= words; ++begin, ++end) {
      double largest = -std::numeric_limits<double>::infinity();
      for (size_t cut = begin + 1; cut < end; ++cut)
        largest = std::max(largest, item(begin, cut) + all(cut, end));
      double sum = 0;
      for (size_t cut = begin + 1; cut < end; ++cut)
        sum += std::exp(item(begin, cut) + all(cut, end) - largest);
      const double score = scores[begin][end - 1];
      below(begin, end) = width == 1 ? 0 : largest + std::log(sum);
      all(begin, end) = below(begin, end) + softplus(score);
      item(begin, end) = width == 1 ? all(begin, end) : below(begin, end) + score;
    }
  }
  // The outside pass: how likely a set is to be derived through each cell.
  Chart by_item(words);
  Chart by_all(words);
  by_all(0, words) = 1;
  for (size_t width = words; width > 0; --width) {
    for (size_t begin = 0, end = width; end <= words; ++begin, ++end) {
      const double if_free = std::exp(-softplus(-scores[begin][end - 1]));
      marginals[begin][end - 1] = static_cast<float>(
          (by_all(begin, end) * if_free) + (by_item(begin, end) * (width == 1 ? if_free : 1)));
      const double by_below = by_all(begin, end) + by_item(begin, end);
      for (size_t cut = begin + 1; cut < end; ++cut) {
        const double share =
            by_below * std::exp(item(begin, cut) + all(cut, end) - below(begin, end));
        by_item(begin, cut) += share;
        by_all(cut, end) += share;
      }
    }
  }
  return all(0, words);
}

// Any set is part of some binary tree, whose other spans count for nothing.
std::vector<std::pair<size_t, size_t>> best_nesting(kernels::ConstRows scores, size_t words) {
  Chart best(words);
  Chart by_end(words);  // Its transpose, so that both halves of a span lie along rows.
  const auto best_cut = [&](size_t begin, size_t end) {
    std::pair<size_t, double> found{begin + 1, 0};
    for (size_t cut = begin + 1; cut < end; ++cut) {
      if (const double sum = best(begin, cut) + by_end(end, cut); sum > found.second)
        found = {cut, sum};
    }
    return found;
  };
  const auto is_wanted = [&](size_t begin, size_t end) { return scores[begin][end - 1] > 0; };
  for (size_t width = 1; width <= words; ++width) {
    for (size_t begin = 0, end = width; end <= words; ++begin, ++end) {
      by_end(end, begin) = best(begin, end) =
          best_cut(begin, end).second + (is_wanted(begin, end) ? scores[begin][end - 1] : 0);
    }
  }
  std::vector<std::pair<size_t, size_t>> spans;
  for (std::vector<std::pair<size_t, size_t>> open{{0, words}}; !open.empty();) {
    const auto [begin, end] = open.back();
    open.pop_back();
    if (begin < end && is_wanted(begin, end)) spans.emplace_back(begin, end);
    if (end - begin < 2) continue;
    const size_t cut = best_cut(begin, end).first;
    open.insert(open.end(), {{cut, end}, {begin, cut}});
  }
  return spans;
}

}  // namespace xtrain
