#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "xtrain/pretrained/hub/added_tokens.h"

namespace xtrain::hub {

// Finds added tokens in a text: the leftmost, and of those the longest.
class TokenFinder {
 public:
  void add(const std::string& spelling, Token id, const AddedToken& token);

  // Appends the tokens' ids. `between` gets each stretch of other text in its turn.
  void scan(std::string_view text, Tokens& ids,
            const std::function<void(std::string_view)>& between) const;

 private:
  using Entries = std::map<std::string, std::pair<Token, AddedToken>, std::less<>>;

  const Entries::value_type* at_start_of(std::string_view text) const;

  Entries entries_;
  std::array<std::set<size_t, std::greater<>>, 256> lengths_;  // By first byte.
};

}  // namespace xtrain::hub
