#include "xtrain/formats/lemma_rules.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// The casings, in order of preference. The rule `none` is for a file without lemmas.
constexpr std::array<std::string_view, 3> kCasings{"lower", "keep", "title"};
constexpr std::string_view kNoLemmaRule = "none";

std::u32string with_casing(std::string_view casing, std::string_view form, Folding folding) {
  std::u32string characters = to_characters(folding == Folding::plain ? to_composed(form) : form);
  if (casing != "keep") std::ranges::transform(characters, characters.begin(), lower_case);
  if (casing == "title" && !characters.empty()) characters[0] = upper_case(characters[0]);
  return characters;
}

// Folds apostrophes for comparison, one character for one, so that positions stay the same.
std::u32string as_compared(std::u32string characters, Folding folding) {
  if (folding == Folding::plain) std::ranges::replace(characters, U'’', U'\'');
  return characters;
}

struct CommonStem {
  size_t in_form = 0;
  size_t in_lemma = 0;
  size_t length = 0;
};

// The longest common substring that starts early in both words, so that a very long word costs
// little.
CommonStem longest_common_stem(std::u32string_view form, std::u32string_view lemma) {
  constexpr size_t kLongestPrefix = 32;
  CommonStem best;
  for (size_t i = 0; i < std::min(form.size(), kLongestPrefix); ++i) {
    for (size_t j = 0; j < std::min(lemma.size(), kLongestPrefix); ++j) {
      const size_t length =
          std::ranges::mismatch(form.substr(i), lemma.substr(j)).in1 - form.begin() - i;
      if (length > best.length) best = {i, j, length};
    }
  }
  return best;
}

}  // namespace

std::string lemma_rule(std::string_view form, std::string_view lemma, Folding folding) {
  if (lemma == "_" && form != "_") return std::string(kNoLemmaRule);
  const std::u32string target = with_casing("keep", lemma, folding);
  std::string rule;
  std::optional<size_t> longest;
  for (const std::string_view casing : kCasings) {
    const std::u32string source = with_casing(casing, form, folding);
    const auto [i, j, length] = longest_common_stem(source, target);
    if (longest >= length) continue;
    longest = length;
    const std::u32string old = as_compared(source, folding);
    rule = fmt::format("{}\t{}\t{}\t{}\t{}", casing, to_utf8(old.substr(0, i)),
                       to_utf8(target.substr(0, j)), to_utf8(old.substr(i + length)),
                       to_utf8(target.substr(j + length)));
  }
  return rule;
}

std::optional<std::string> apply_lemma_rule(std::string_view rule, std::string_view form,
                                            Folding folding) {
  if (rule == kNoLemmaRule) return "_";
  const std::vector<std::string_view> fields = split(rule, '\t');
  const std::u32string source = with_casing(fields.at(0), form, folding);
  const std::u32string old = as_compared(source, folding);
  const std::u32string start = to_characters(fields.at(1));
  const std::u32string end = to_characters(fields.at(3));
  const size_t removed = start.size() + end.size();
  if (removed > old.size() || !old.starts_with(start) || !old.ends_with(end)) return std::nullopt;
  std::string lemma =
      fmt::format("{}{}{}", fields[2],
                  to_utf8(source.substr(start.size(), source.size() - removed)), fields.at(4));
  if (lemma.empty() || strip_spaces(lemma).size() < lemma.size()) return std::nullopt;
  return folding == Folding::plain ? accented_like(form, to_composed(lemma)) : lemma;
}

}  // namespace xtrain
