#include "xtrain/metrics/bleu_tokenizer.h"

#include <algorithm>
#include <utility>

#include "xtrain/base/strings.h"
#include "xtrain/metrics/spacing.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

bool is_anything(char32_t /*c*/) { return true; }
bool is_unicode_punctuation(char32_t c) { return major_category(c) == 'P'; }
bool is_unicode_symbol(char32_t c) { return major_category(c) == 'S'; }
bool is_not_unicode_number(char32_t c) { return major_category(c) != 'N'; }

// sacreBLEU means to include CJK Extension B (U+20000 to U+2A6D6), but in effect includes the
// first range here instead, which holds dashes, quotation marks, arrows and other symbols.
bool counts_as_chinese(char32_t c) {
  static constexpr auto kRanges = std::to_array<std::pair<char32_t, char32_t>>({{0x2001, 0x2A6D},
                                                                                {0x2E80, 0x2FDF},
                                                                                {0x2FF0, 0x303F},
                                                                                {0x3100, 0x312F},
                                                                                {0x31A0, 0x31EF},
                                                                                {0x3200, 0x4DB5},
                                                                                {0x4E00, 0x9FBB},
                                                                                {0xF900, 0xFA2D},
                                                                                {0xFA30, 0xFA6A},
                                                                                {0xFA70, 0xFAD9},
                                                                                {0xFE10, 0xFE1F},
                                                                                {0xFE30, 0xFE4F},
                                                                                {0xFF00, 0xFFEF}});
  return std::ranges::any_of(kRanges,
                             [c](auto range) { return range.first <= c && c <= range.second; });
}

std::string isolate_ascii_punctuation(std::string_view text) {
  return isolate_number_marks(isolate_each(text, always_stands_alone));
}

// What is left of the SGML that NIST's scorer read. The order matters: "&amp;lt;" becomes "<".
std::string remove_markup(std::string_view line) {
  static constexpr auto kReplacements =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"<skipped>", ""},
                                                                    {"-\n", ""},
                                                                    {"&quot;", "\""},
                                                                    {"&amp;", "&"},
                                                                    {"&lt;", "<"},
                                                                    {"&gt;", ">"}});
  std::string text(line);
  for (const auto& [from, to] : kReplacements) text = replace_all(text, from, to);
  return text;
}

}  // namespace

std::string tokenize_for_bleu(std::string_view line, BleuTokenizer tokenizer) {
  // Spaces at the ends are neighbours too: " .5" is split where ".5" is not.
  const std::string_view stripped = strip_spaces(line);
  if (stripped.empty()) return "";
  const std::string_view right_stripped = line.substr(0, line.find(stripped) + stripped.size());
  switch (tokenizer) {
    case BleuTokenizer::v13a:
      return isolate_ascii_punctuation(" " + remove_markup(stripped) + " ");
    case BleuTokenizer::intl:
      return isolate_each(
          isolate_outside_numbers(right_stripped, is_unicode_punctuation, is_not_unicode_number),
          is_unicode_symbol);
    case BleuTokenizer::character:
      return isolate_each(stripped, is_anything);
    case BleuTokenizer::zh:
      return isolate_ascii_punctuation(isolate_each(stripped, counts_as_chinese));
    case BleuTokenizer::none:
      break;
  }
  return std::string(stripped);
}

}  // namespace xtrain
