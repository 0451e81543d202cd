#include "xtrain/formats/lemma_rules.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// In the order that settles a tie. `none` is for a file without lemmas.
constexpr std::array<std::string_view, 3> kCasings{"lower", "keep", "title"};
constexpr std::string_view kNoLemmaRule = "none";

std::u32string with_casing(std::string_view casing, std::string_view form) {
  std::u32string characters = to_characters(form);
  if (casing != "keep") std::ranges::transform(characters, characters.begin(), lower_case);
  if (casing == "title" && !characters.empty()) characters[0] = upper_case(characters[0]);
  return characters;
}

struct CommonStem {
  size_t in_form = 0;
  size_t in_lemma = 0;
  size_t length = 0;
};

// Only so far into a word, so that a very long one costs little.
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

std::string lemma_rule(std::string_view form, std::string_view lemma) {
  if (lemma == "_" && form != "_") return std::string(kNoLemmaRule);
  const std::u32string target = to_characters(lemma);
  std::string rule;
  std::optional<size_t> longest;
  for (const std::string_view casing : kCasings) {
    const std::u32string source = with_casing(casing, form);
    const auto [i, j, length] = longest_common_stem(source, target);
    if (longest >= length) continue;
    longest = length;
    rule = fmt::format("{}\t{}\t{}\t{}\t{}", casing, to_utf8(source.substr(0, i)),
                       to_utf8(target.substr(0, j)), to_utf8(source.substr(i + length)),
                       to_utf8(target.substr(j + length)));
  }
  return rule;
}

std::optional<std::string> apply_lemma_rule(std::string_view rule, std::string_view form) {
  if (rule == kNoLemmaRule) return "_";
  const std::vector<std::string_view> fields = split(rule, '\t');
  const std::string source = to_utf8(with_casing(fields.at(0), form));
  const size_t removed = fields.at(1).size() + fields.at(3).size();
  if (removed > source.size() || !source.starts_with(fields[1]) || !source.ends_with(fields[3])) {
    return std::nullopt;
  }
  std::string lemma = fmt::format(
      "{}{}{}", fields[2], source.substr(fields[1].size(), source.size() - removed), fields.at(4));
  if (lemma.empty() || strip_spaces(lemma).size() < lemma.size()) return std::nullopt;
  return lemma;
}

}  // namespace xtrain
