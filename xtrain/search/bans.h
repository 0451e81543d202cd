#pragma once

#include <vector>

#include "xtrain/search/decoding.h"

namespace xtrain {

// Gathers the tokens that hypotheses may not choose next, and rules them out where their scores
// lie, so that a device need not hand the scores over.
class Bans {
 public:
  // <s> and whatever would leave an output empty are always banned. What `asked` leaves open,
  // `fallback` decides.
  explicit Bans(TokenSpan blank_tokens, const OutputRules& asked = {},
                const OutputRules& fallback = {});

  // For the hypothesis in `row`, which may grow to `cap` tokens.
  void add(int32_t row, TokenSpan so_far, size_t cap);
  // Sets their scores to minus infinity, and forgets them.
  void apply(const Tensor& log_probs);

 private:
  TokenSpan blank_tokens_;
  size_t min_len_;
  size_t ngram_size_;
  std::vector<int32_t> rows_;
  Tokens tokens_;
};

}  // namespace xtrain
