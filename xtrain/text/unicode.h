#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// The offset of the first byte that is not valid UTF-8, or npos.
size_t find_invalid_utf8(std::string_view bytes);
// Puts `replacement` in place of each invalid byte.
std::string replace_invalid_utf8(std::string_view bytes, std::string_view replacement);

// Removes the first character from `text` and returns it. An invalid byte becomes U+FFFD.
char32_t take_character(std::string_view& text);
void append_utf8(std::string& text, char32_t character);
std::u32string to_characters(std::string_view text);
std::string to_utf8(std::u32string_view characters);

// The first letter of the general category: 'P' for any punctuation, and so on.
char major_category(char32_t character);

// White space as Python's str.split() sees it, so that tokens agree with other NLP tools.
bool is_space(char32_t character);
std::vector<std::string_view> split_words(std::string_view text);
std::string_view strip_spaces(std::string_view text);

// As Python's str.lower().
std::string to_lower(std::string_view text);
// Normalization Forms C, D and KC. A text that is not valid UTF-8 stays as it is.
std::string to_composed(std::string_view text);
std::string to_decomposed(std::string_view text);
std::string to_compatible(std::string_view text);
// Simple case mappings: one character for one, regardless of context.
char32_t lower_case(char32_t character);
char32_t upper_case(char32_t character);

}  // namespace xtrain
