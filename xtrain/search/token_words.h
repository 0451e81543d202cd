#pragma once

#include "xtrain/data/reader.h"

// How the tokens of any reader lie in the words of a text. It is all found through encode() and
// decode(), so it holds for every kind of subword.

namespace xtrain {

// Without </s>.
Tokens tokens_of(const Tokenizer& reader, std::string_view text);
// The same where no space precedes the text, if the reader tells that apart.
Tokens tokens_within_word(const Tokenizer& reader, std::string_view text);

// In NFC, with one character for each unknown token. A final </s> is left out.
std::string text_of_tokens(const Tokenizer& reader, TokenSpan ids);

// The tokens that lengthen the word before them, in order.
Tokens word_continuations_of(const Tokenizer& reader);

// For each token, the index of the word in which it begins; for </s>, the number of words. The
// words are those of the text that the tokens stand for, in NFC.
std::vector<int> words_of_tokens(const Tokenizer& reader, TokenSpan ids,
                                 std::span<const std::string_view> words);

}  // namespace xtrain
