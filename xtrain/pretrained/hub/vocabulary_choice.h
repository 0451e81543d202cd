#pragma once

#include <set>
#include <span>
#include <string>

#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain::hub {

// The tokens of a multilingual model that are worth keeping for the language of some words, in
// ascending order. `sides` are its tokenizers, which share their ids, and `rows` is its vocab_size.
//
// Special tokens, single characters and all that the words are split into are kept in any case, so
// the words keep their tokens and no text becomes unknown. Up to `wanted` in all, there follow the
// pieces that look most like the words.
Tokens tokens_worth_keeping(std::span<const Tokenizer* const> sides, Token rows,
                            const std::set<std::string>& words, size_t wanted);

}  // namespace xtrain::hub
