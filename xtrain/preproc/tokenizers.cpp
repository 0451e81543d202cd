#include "xtrain/preproc/tokenizers.h"

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool is_ordinary(char32_t character) {
  return std::string_view("LMN").find(major_category(character)) != std::string_view::npos;
}

}  // namespace

std::string CharacterTokenizer::rewrite(std::string_view line) const {
  std::string tokens;
  for (const char32_t character : to_characters(line)) {
    if (!tokens.empty()) tokens += ' ';
    if (character == ' ') {
      tokens += "__";
    } else {
      append_utf8(tokens, character);
    }
  }
  return tokens;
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
  const std::u32string characters = to_characters(line);
  std::string tokens;
  for (size_t i = 0; i < characters.size(); ++i) {
    const bool special = !is_space(characters[i]) && !is_ordinary(characters[i]);
    if (special && (i == 0 || !is_space(characters[i - 1]))) tokens += " " + symbol_;
    append_utf8(tokens, characters[i]);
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
