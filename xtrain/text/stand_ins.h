#pragma once

#include <string>
#include <string_view>

// Some characters of a text cannot stand in a token: sentencepiece takes ▁ for a space, and files
// of tokens are split at any white space. Unicode's noncharacters, from U+FDD0 on, stand in for
// them.
namespace xtrain {

// Escapes the noncharacters that a text already holds. Call it before hiding anything.
std::string escape_stand_ins(std::string_view text);
// Escapes, and also hides ▁, for text that sentencepiece is to segment.
std::string hide_word_starts(std::string_view text);
// Hides all white space in one token, except U+0020.
std::string hide_spaces(std::string_view token);
// Undoes all three.
std::string reveal_hidden(std::string_view text);

}  // namespace xtrain
