#pragma once

#include <map>
#include <string>

#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain::hub {

// Another vocabulary for a published model: some of its tokens, and perhaps new ones.
struct VocabularyEdit {
  struct NewToken {
    std::string piece;
    bool is_special;  // Or else it is a character, which is then read as it is written.
  };

  // The former id of each token. Published tokens keep their order. New characters follow the last
  // learnt piece, and new special tokens follow all that the tokenizer knows.
  Tokens former_ids;
  std::map<Token, NewToken> new_tokens{};  // By "former" ids that no published token has.
};

// A model's config.json, any generation_config.json and its tokenizer's files, rewritten for the
// edited vocabulary. Throws an InputError, which names `source`, if the files cannot express it.
Files with_vocabulary(const Files& files, const VocabularyEdit& edit, const std::string& source);

}  // namespace xtrain::hub
