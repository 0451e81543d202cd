#pragma once

#include <cstddef>
#include <vector>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

// Bounds the time that a slip in a config can cost. Published settings stay below 10.
constexpr int kMaxNgramOrder = 32;

// The n-grams of one order in a line, repeats included. The line must outlive them.
class Ngrams {
 public:
  Ngrams() = default;
  Ngrams(SymbolsView line, size_t order);

  size_t size() const { return sorted_.size(); }

  // Gives each n-gram the higher of its two counts.
  void unite(const Ngrams& other);

  // The clipped matches: the sum, over n-grams, of the lower of their two counts.
  size_t count_shared(const Ngrams& other) const;

 private:
  std::vector<SymbolsView> sorted_;
};

}  // namespace xtrain
