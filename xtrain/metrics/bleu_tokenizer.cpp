#include "xtrain/metrics/bleu_tokenizer.h"

#include <utility>

#include "xtrain/base/strings.h"
#include "xtrain/metrics/spacing.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string isolate_characters(std::string_view text) {
  std::string spaced;
  while (!text.empty()) {
    append_utf8(spaced += ' ', take_character(text));
    spaced += ' ';
  }
  return spaced;
}

std::string isolate_unicode_punctuation(std::string_view text) {
  static const MarksOutsideNumbers punctuation(character_class(R"([\p{P}])"),
                                               character_class(R"([^\p{N}])"));
  static const Regex symbol(character_class(R"([\p{S}])"));
  return isolate_each(punctuation.isolate(text), symbol);
}

// sacreBLEU means to include CJK Extension B (U+20000 to U+2A6D6), but in effect includes the
// first range here instead, which holds dashes, quotation marks, arrows and other symbols.
std::string isolate_chinese(std::string_view text) {
  static const Regex chinese(
      R"([\x{2001}-\x{2A6D}\x{2E80}-\x{2FDF}\x{2FF0}-\x{303F}\x{3100}-\x{312F}\x{31A0}-\x{31EF})"
      R"(\x{3200}-\x{4DB5}\x{4E00}-\x{9FBB}\x{F900}-\x{FA2D}\x{FA30}-\x{FA6A}\x{FA70}-\x{FAD9})"
      R"(\x{FE10}-\x{FE1F}\x{FE30}-\x{FE4F}\x{FF00}-\x{FFEF}])");
  return isolate_each(text, chinese);
}

std::string isolate_ascii_punctuation(std::string_view text) {
  return isolate_number_marks(isolate_ascii_symbols(text));
}

// Removes remnants of the SGML that NIST's scorer read. The order matters: "&amp;lt;" becomes "<".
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
      return isolate_unicode_punctuation(right_stripped);
    case BleuTokenizer::character:
      return isolate_characters(stripped);
    case BleuTokenizer::zh:
      return isolate_ascii_punctuation(isolate_chinese(stripped));
    case BleuTokenizer::none:
      break;
  }
  return std::string(stripped);
}

}  // namespace xtrain
