#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace xtrain {

struct WordPair {
  std::vector<std::string_view> source;
  std::vector<std::string_view> target;
};

struct WordLink {
  int source;
  int target;

  bool operator==(const WordLink&) const = default;
};

// Finds which words translate each other, from the pairs alone. Two hidden Markov models, one for
// each direction, are trained to agree (Liang, Taskar and Klein, 2006). Words are compared by their
// first letters, since a small corpus shows most inflected forms only once. The time for a pair
// grows with the cube of its length.
std::vector<std::vector<WordLink>> align_words(std::span<const WordPair> pairs);

}  // namespace xtrain
