#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// One word turned into another by an edit of each of its characters. Unlike a rule for a whole
// word, such edits combine in new ways, so a model can give results that training never showed.
//
// An edit is written as the text that goes before the character, a sign for what becomes of it, and
// the text that goes after it.

namespace xtrain {

// The edit that leaves its character alone.
constexpr std::string_view kKeepEdit = "\x01";

// An edit for each character of `source`. They keep as many as they can, in long runs. Nothing if
// the source is empty, or a word is too long to be worth aligning.
std::optional<std::vector<std::string>> character_edits(std::u32string_view source,
                                                        std::u32string_view target);

void append_edited(std::string& text, char32_t character, std::string_view edit);

}  // namespace xtrain
