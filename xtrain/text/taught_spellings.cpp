#include "xtrain/text/taught_spellings.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <map>

#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool is_all_composed(const Path& file) {
  LineReader reader(file);
  for (std::string line; reader.next(line);) {
    if (to_composed(line) != line) return false;
  }
  return true;
}

}  // namespace

std::string TaughtSpellings::learn(std::span<const Path> files, std::string_view earlier) {
  if (earlier.empty() && std::ranges::all_of(files, is_all_composed)) return "";
  std::unordered_map<std::string, int64_t> counts;
  for (const auto& [composed, spelling] : TaughtSpellings(earlier).by_composed_)
    counts[spelling] = 0;
  for (const Path& file : files) {
    LineReader reader(file);
    for (std::string line; reader.next(line); stop_if_requested()) {
      for (const std::string_view grapheme : graphemes_of(line)) ++counts[std::string(grapheme)];
    }
  }
  std::map<std::string, std::pair<int64_t, std::string>> usual;
  for (const auto& [spelling, count] : counts) {
    auto& best = usual[to_composed(spelling)];
    best = std::max(best, {count, spelling});
  }
  std::string lines;
  for (const auto& [composed, best] : usual) {
    if (best.second != composed) lines.append(best.second).push_back('\n');
  }
  return lines;
}

TaughtSpellings::TaughtSpellings(std::string_view learnt) {
  for (const std::string_view spelling : split(learnt, '\n')) {
    if (!spelling.empty()) by_composed_.emplace(to_composed(spelling), spelling);
  }
}

std::string TaughtSpellings::apply(std::string text) const {
  if (by_composed_.empty()) return text;
  std::string spelled;
  text = to_composed(text);
  // Canonically equivalent texts have their boundaries in the same places.
  for (const std::string_view grapheme : graphemes_of(text)) {
    const auto found = by_composed_.find(std::string(grapheme));
    spelled += found != by_composed_.end() ? found->second : grapheme;
  }
  return spelled;
}

std::u32string plainer_form(char32_t character) {
  if (character == U'’') return U"'";
  if (character == U'\'') return U"’";
  if (is_space(character)) return U" ";
  if ((U_GET_GC_MASK(character) & (U_GC_CC_MASK | U_GC_CF_MASK)) != 0) return U"";
  return to_characters(to_compatible(to_utf8({&character, 1})));
}

std::string with_straight_apostrophes(std::string_view text) { return replace_all(text, "’", "'"); }

}  // namespace xtrain
