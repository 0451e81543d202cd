#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace xtrain {

// The tokens and words that a segmenter knows, for finding them in running text. All are given as
// bare letters: in lower case, and without the points that only tokens have.
class TokenDictionary {
 public:
  struct Counts {
    int64_t as_word = 0;
    int64_t as_multiword = 0;
  };
  struct Match {
    size_t end;
    Counts counts;
  };

  void add(std::u32string_view letters, Counts counts);
  Counts counts_of(std::u32string_view letters) const;

  // The entries that begin at `begin`, shortest first, less what `left_out` has of them.
  std::vector<Match> matches(std::u32string_view text, size_t begin,
                             const TokenDictionary& left_out) const;

 private:
  std::unordered_map<uint64_t, Counts> entries_;  // Their beginnings too, with no counts.
};

}  // namespace xtrain
