#include "xtrain/preproc/tokenizers.h"

#include <vector>

#include "xtrain/base/strings.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/stand_ins.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool begins_with_space(std::string_view text) { return is_space(take_character(text)); }

bool is_ordinary(std::string_view grapheme) {
  return std::string_view("LMN").find(major_category(take_character(grapheme))) !=
         std::string_view::npos;
}

// Splits a line into graphemes. White space stands alone, even before a combining mark.
std::vector<std::string_view> graphemes_and_spaces(std::string_view line) {
  std::vector<std::string_view> parts;
  const auto add_spaces_up_to = [&](const char* end) {
    while (line.data() < end) {
      const char* begin = line.data();
      take_character(line);
      parts.emplace_back(begin, line.data());
    }
  };
  for (const std::string_view word : split_words(line)) {
    add_spaces_up_to(word.data());
    for (const std::string_view grapheme : graphemes_of(word)) parts.push_back(grapheme);
    line.remove_prefix(word.size());
  }
  add_spaces_up_to(line.data() + line.size());
  return parts;
}

}  // namespace

std::string CharacterTokenizer::rewrite(std::string_view line) const {
  std::string tokens;
  for (const std::string_view part : graphemes_and_spaces(line)) {
    if (!tokens.empty()) tokens += ' ';
    tokens += part == " " ? "__" : part;
  }
  return hide_spaces(escape_stand_ins(tokens));
}

void UnicodeTokenizer::Args::check(Problems& problems) const {
  if (use_merge_symbol) {
    if (split_words(merge_symbol) == std::vector<std::string_view>{merge_symbol}) return;
    problems.error("merge_symbol", "merge_symbol must not be empty or hold white space");
  } else if (reverse) {
    problems.error("reverse", "reverse needs use_merge_symbol to tell which spaces were added");
  } else if (merge_symbol != Args().merge_symbol) {
    problems.warn("merge_symbol", "merge_symbol has no effect without use_merge_symbol");
  }
}

std::string UnicodeTokenizer::separate(std::string_view line) const {
  const std::vector<std::string_view> characters = graphemes_and_spaces(line);
  std::string tokens;
  for (size_t i = 0; i < characters.size(); ++i) {
    const bool special = !begins_with_space(characters[i]) && !is_ordinary(characters[i]);
    if (special && (i == 0 || !begins_with_space(characters[i - 1]))) tokens += " " + symbol_;
    tokens += characters[i];
    if (special && i + 1 < characters.size() && is_ordinary(characters[i + 1])) {
      tokens += symbol_ + " ";
    }
  }
  return tokens;
}

std::string UnicodeTokenizer::merge(std::string_view line) const {
  // A line that begins with a special character has since lost the space before its symbol.
  if (line.starts_with(symbol_)) line.remove_prefix(symbol_.size());
  return replace_all(replace_all(line, " " + symbol_, ""), symbol_ + " ", "");
}

}  // namespace xtrain
