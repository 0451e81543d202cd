#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "xtrain/text/token.h"

namespace xtrain {

// The target tokens that are worth scoring for a source: the commonest ones, and the likeliest
// translations of each of its tokens.
class Shortlist {
 public:
  static constexpr size_t kMostPerToken = 200;

  struct Pair {
    Tokens source;
    Tokens target;
  };

  // The text of a table, as it is kept with a model: a line of the commonest target ids, and then
  // one for each source id with its translations, the likeliest first. They are ranked by IBM Model
  // 1 (Brown et al., 1993). In fine-tuning, those of the `earlier` table take every other place.
  static std::string learn(std::span<const Pair> pairs, std::string_view earlier = "");

  // Takes the first `size` of each line. With `copies`, a source's own ids are listed too. Throws
  // an InputError if the table has an id that is not below `target_vocab_size`.
  Shortlist(std::string_view table, size_t size, Token target_vocab_size, bool copies);

  // In rising order, and with </s>.
  Tokens for_source(TokenSpan source) const;

 private:
  std::vector<Tokens> lines_;
  Token target_vocab_size_;
  bool copies_;
};

}  // namespace xtrain
