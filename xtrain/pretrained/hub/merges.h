#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "xtrain/pretrained/hub/piece_table.h"

namespace xtrain::hub {

// The two pieces of a merge, which a file writes as a pair or with a space between them.
std::pair<std::string, std::string> halves_of_merge(const Json& merge);

// The rules of byte-pair encoding (Sennrich et al., 2016). Earlier ones go first.
class Merges {
 public:
  // Both halves and their result must be in `pieces`.
  void add(const PieceTable& pieces, const std::pair<std::string, std::string>& halves);
  void add(Token left, Token right, Token result) {
    merges_[key(left, right)] = {ranks_++, result};
  }

  // Appends what is left of `letters` once no rule fits.
  void apply(TokenSpan letters, Tokens& ids) const;

 private:
  struct Merge {
    int rank;
    Token result;
  };
  // A node of a linked list of symbols. One that was merged into its left neighbour has no next.
  struct Symbol {
    Token id;
    int previous;
    int next;
  };

  static uint64_t key(uint64_t left, uint64_t right) { return left << 32 | right; }
  const Merge* merge_at(const std::vector<Symbol>& symbols, int at) const;

  std::unordered_map<uint64_t, Merge> merges_;
  int ranks_ = 0;
};

// Throws for the options of tokenizer.json's BPE model that xtrain lacks.
void expect_plain_merges(const Json& model);

}  // namespace xtrain::hub
