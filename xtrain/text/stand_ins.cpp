#include "xtrain/text/stand_ins.h"

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Stored vocabularies depend on this order.
constexpr std::u32string_view kHidden =
    U"▁\t\n\v\f\r\x1C\x1D\x1E\x1F\x85\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    U"\u2008\u2009\u200A\u2028\u2029\u202F\u205F\u3000";
constexpr char32_t kFirstStandIn = 0xFDD0;
// Precedes a noncharacter that stands for itself.
constexpr char32_t kLiteralMark = 0xFDEF;
constexpr std::string_view kStandInBytes = "\xEF\xB7";  // Every stand-in begins with these.

}  // namespace

std::string escape_stand_ins(std::string_view text) {
  if (text.find(kStandInBytes) == std::string_view::npos) return std::string(text);
  std::string escaped;
  for (const char32_t character : to_characters(text)) {
    if (character >= kFirstStandIn && character <= kLiteralMark) append_utf8(escaped, kLiteralMark);
    append_utf8(escaped, character);
  }
  return escaped;
}

std::string hide_word_starts(std::string_view text) {
  return replace_all(escape_stand_ins(text), "▁", "\uFDD0");
}

std::string hide_spaces(std::string_view token) {
  std::string hidden;
  while (!token.empty()) {
    char32_t character = take_character(token);
    if (character != ' ' && is_space(character)) {
      character = kFirstStandIn + static_cast<char32_t>(kHidden.find(character));
    }
    append_utf8(hidden, character);
  }
  return hidden;
}

std::string reveal_hidden(std::string_view text) {
  if (text.find(kStandInBytes) == std::string_view::npos) return std::string(text);
  std::string revealed;
  while (!text.empty()) {
    char32_t character = take_character(text);
    if (character == kLiteralMark && !text.empty()) {
      character = take_character(text);
    } else if (character >= kFirstStandIn && character < kFirstStandIn + kHidden.size()) {
      character = kHidden[character - kFirstStandIn];
    }
    // An output must stay one line.
    append_utf8(revealed, character == '\n' ? U' ' : character);
  }
  return revealed;
}

}  // namespace xtrain
