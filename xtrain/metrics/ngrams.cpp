#include "xtrain/metrics/ngrams.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace xtrain {

Ngrams::Ngrams(SymbolsView line, size_t order) {
  for (size_t at = 0; at + order <= line.size(); ++at) sorted_.push_back(line.substr(at, order));
  std::ranges::sort(sorted_);
}

void Ngrams::unite(const Ngrams& other) {
  std::vector<SymbolsView> either;
  std::ranges::set_union(sorted_, other.sorted_, std::back_inserter(either));
  sorted_ = std::move(either);
}

size_t Ngrams::count_shared(const Ngrams& other) const {
  std::vector<SymbolsView> both;
  std::ranges::set_intersection(sorted_, other.sorted_, std::back_inserter(both));
  return both.size();
}

}  // namespace xtrain
