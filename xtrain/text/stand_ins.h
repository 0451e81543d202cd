#pragma once

#include <string>
#include <string_view>

// Some characters of a text cannot stand in a token: sentencepiece takes ▁ for a space, and files
// of tokens are split at any white space. Unicode's noncharacters, from U+FDD0 on, stand in for
// them.
namespace xtrain {

// Marks the noncharacters that a text holds itself. It comes before any hiding.
std::string escape_stand_ins(std::string_view text);
// The same, and hides ▁: for text that sentencepiece is to segment.
std::string hide_word_starts(std::string_view text);
// For one token: all white space but U+0020.
std::string hide_spaces(std::string_view token);
// Undoes all three.
std::string reveal_hidden(std::string_view text);

}  // namespace xtrain
