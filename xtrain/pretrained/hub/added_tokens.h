#pragma once

#include <map>
#include <string>
#include <vector>

#include "xtrain/pretrained/hub/piece_table.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {

// A string that is one token wherever it stands in a text.
struct AddedToken {
  std::string content{};
  bool special = true;
  bool normalized = false;   // It is looked for after normalization.
  bool single_word = false;  // It does not count inside a word.
  bool lstrip = false;       // It takes the white space before it.
  bool rstrip = false;
};

using AddedTokens = std::map<Token, AddedToken>;

// The token that the files give a role such as "unk_token", or else `usual`.
AddedToken named_token(const TokenizerFiles& files, const char* role, std::string usual);

// The further special tokens that the files list without giving their ids, in order.
std::vector<std::string> unnumbered_special_tokens(const TokenizerFiles& files);

// Reads the added tokens: those that the files list with ids, and any special token, from `special`
// or from the files, that has an id in `pieces`.
AddedTokens read_added_tokens(const TokenizerFiles& files, const PieceTable& pieces,
                              std::vector<AddedToken> special);

}  // namespace xtrain::hub
