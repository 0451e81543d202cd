#include "xtrain/text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "xtrain/base/error.h"

namespace xtrain {
namespace {

// The character at `at`, which then moves past it. Negative if the bytes are invalid.
inline UChar32 decode_at(std::string_view text, size_t& at) {
  UChar32 character = 0;
  U8_NEXT(text, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
  return character;
}

// Runs `write`, one of ICU's functions from UTF-8 to UTF-8, and returns its output.
template <class Write>
std::string written_by_icu(std::string_view text, const Write& write) {
  std::string result;
  icu::StringByteSink sink(&result, static_cast<int32_t>(text.size()));
  UErrorCode status = U_ZERO_ERROR;
  write(sink, status);
  if (U_FAILURE(status)) throw Error("ICU cannot convert a text: {}", u_errorName(status));
  return result;
}

std::string in_normal_form(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
  std::string normal = written_by_icu(text, [&](icu::ByteSink& sink, UErrorCode& status) {
    if (const icu::Normalizer2* normalizer = form(status)) {
      normalizer->normalizeUTF8(0, text, sink, nullptr, status);
    }
  });
  if (normal != text && find_invalid_utf8(text) != std::string_view::npos) normal = text;
  return normal;
}

}  // namespace

size_t find_invalid_utf8(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size();) {
    const size_t start = at;
    if (decode_at(bytes, at) < 0) return start;
  }
  return std::string_view::npos;
}

std::string replace_invalid_utf8(std::string_view bytes, std::string_view replacement) {
  std::string text;
  for (size_t at = 0; (at = find_invalid_utf8(bytes)) != std::string_view::npos;) {
    text.append(bytes.substr(0, at)).append(replacement);
    bytes.remove_prefix(at + 1);
  }
  text.append(bytes);
  return text;
}

char32_t take_character(std::string_view& text) {
  size_t size = 0;
  const UChar32 character = decode_at(text, size);
  text.remove_prefix(character < 0 ? 1 : size);
  return character < 0 ? 0xFFFD : character;
}

void append_utf8(std::string& text, char32_t character) {
  if (character > UCHAR_MAX_VALUE) return;
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(bytes.data(), size);
}

std::u32string to_characters(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) characters += take_character(text);
  return characters;
}

char major_category(char32_t character) {
  constexpr std::string_view kInitials = "CLLLLLMMMNNNZZZCCCCPPPPPSSSSPP";  // By UCharCategory.
  static_assert(kInitials.size() == U_CHAR_CATEGORY_COUNT);
  return kInitials[u_charType(character)];
}

bool is_space(char32_t character) {
  const char32_t c = character;
  if (c < 0x80) return (c >= 0x09 && c <= 0x0D) || (c >= 0x1C && c <= 0x20);
  return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 ||
         c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  const char* begin = text.data();
  while (!text.empty()) {
    const char* end = text.data();
    if (!is_space(take_character(text))) continue;
    if (end > begin) words.emplace_back(begin, end);
    begin = text.data();
  }
  if (text.data() > begin) words.emplace_back(begin, text.data());
  return words;
}

std::string_view strip_spaces(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty()) return {};
  return {words.front().data(), words.back().data() + words.back().size()};
}

std::string to_lower(std::string_view text) {
  const std::string valid = replace_invalid_utf8(text, "\uFFFD");
  return written_by_icu(valid, [&](icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower(/*locale=*/"", 0, valid, sink, nullptr, status);
  });
}

std::string to_composed(std::string_view text) {
  // Fast path: NFC changes nothing below U+0300, the first character whose UTF-8 begins with 0xCC.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xCC; })) {
    return std::string(text);
  }
  return in_normal_form(text, icu::Normalizer2::getNFCInstance);
}

std::string to_decomposed(std::string_view text) {
  return in_normal_form(text, icu::Normalizer2::getNFDInstance);
}

std::string to_compatible(std::string_view text) {
  return in_normal_form(text, icu::Normalizer2::getNFKCInstance);
}

char32_t lower_case(char32_t character) { return u_tolower(character); }

// Unicode has no capital for ß that is one character, but stored lemma rules count on ẞ.
char32_t upper_case(char32_t character) { return character == U'ß' ? U'ẞ' : u_toupper(character); }

std::string to_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) append_utf8(text, character);
  return text;
}

}  // namespace xtrain
