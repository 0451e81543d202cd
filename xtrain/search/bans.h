#pragma once

#include <vector>

#include "xtrain/search/search_strategy.h"

namespace xtrain {

// Gathers the tokens that hypotheses may not choose next, and rules them out where their scores
// lie, so that a device need not hand the scores over.
class Bans {
 public:
  // <s> and whatever would leave an output empty are always banned.
  explicit Bans(TokenSpan blank_tokens) : blank_tokens_(blank_tokens) {}
  // Also what breaks the rules or the input's requirements. The caller's control overrides the
  // search's own rules, and the model decides what they leave open.
  Bans(const SearchInput& input, const OutputRules& rules);

  // For the hypothesis in `row`, which is of that source and may grow to `cap` tokens.
  void add(int32_t row, size_t source, TokenSpan so_far, size_t cap);
  // Sets their scores to minus infinity, and forgets them.
  void apply(const Tensor& log_probs);

 private:
  void ban_repeats(size_t source, TokenSpan so_far);
  void ban_blanks(TokenSpan so_far, size_t cap);

  TokenSpan blank_tokens_;
  const SearchInput* input_ = nullptr;
  size_t min_len_ = 1;
  size_t ngram_size_ = 0;
  std::vector<bool> bans_loops_;  // By source.
  std::vector<int32_t> rows_;
  Tokens tokens_;
  std::vector<std::pair<int32_t, Token>> forced_;  // Rows in which all but one token are banned.
  std::optional<Token> forced_first_;              // Only with a ban on repeats.
};

}  // namespace xtrain
