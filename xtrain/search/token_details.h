#pragma once

#include "xtrain/search/result.h"
#include "xtrain/search/trail.h"

// What a Trail shows of an output, for a caller who has asked.

namespace xtrain {

std::vector<ScoredToken> scored_tokens(const Reader& reader, TokenSpan output, const Trail& trail);

// A text and its tokens.
struct TokenizedText {
  const Reader& reader;
  TokenSpan ids;
  std::string_view text;
};

// Links each word of the output to the source word that its tokens attend to most. Words are what
// stands between spaces; scripts without spaces are divided by a dictionary. `typed` is the end of
// the source's text, without any tag. Throws an InputError if the model has no attention.
Alignment align_by_attention(const TokenizedText& source, std::string_view typed,
                             const TokenizedText& output, const Trail& trail);

}  // namespace xtrain
