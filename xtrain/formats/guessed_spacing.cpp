#include "xtrain/formats/guessed_spacing.h"

#include <algorithm>
#include "xtrain/text/boundaries.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

struct Clinging {
  bool to_left = false;
  bool to_right = false;
};

bool is_made_of(std::u32string_view token, std::u32string_view characters) {
  return token.find_first_not_of(characters) == std::u32string_view::npos;
}

// Dashes and slashes are typed both ways, and so they are here.
Clinging clinging_of(std::u32string_view token, size_t place, bool& is_in_quotes) {
  if (is_made_of(token, U"\"'")) {
    is_in_quotes = !is_in_quotes;
    return {!is_in_quotes, is_in_quotes};
  }
  if (is_made_of(token, U"([{«‹“„‘¿¡$£#@")) return {false, true};
  if (is_made_of(token, U"-‐–—/\\_，、。：；！？（）「」『』《》·・")) {
    const bool is_tight = token[0] >= U'、' || token[0] == U'·' || place % 2 == 0;
    return {is_tight, is_tight};
  }
  const auto is_mark = [](char32_t one) { return major_category(one) == 'P' && one != U'&'; };
  if (std::ranges::all_of(token, is_mark)) return {true, false};
  const auto is_apostrophe = [](char32_t one) { return one == U'\'' || one == U'’'; };
  return {is_apostrophe(token.front()) || token == U"n't" || is_of_unspaced_script(token.front()),
          is_of_unspaced_script(token.back())};
}

}  // namespace

void guess_spacing(std::span<SurfaceToken> tokens) {
  bool is_in_quotes = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const std::u32string token = to_characters(tokens[i].form);
    if (token.empty()) continue;
    const auto [to_left, to_right] = clinging_of(token, i, is_in_quotes);
    if (to_left && i > 0) tokens[i - 1].space_after = false;
    if (to_right) tokens[i].space_after = false;
  }
}

}  // namespace xtrain
