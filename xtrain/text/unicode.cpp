#include "xtrain/text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <memory>

namespace xtrain {
namespace {

// The length of the first character in bytes, negative if it is invalid.
utf8proc_ssize_t decode_first(std::string_view text, utf8proc_int32_t& character) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &character);
}

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

bool has_case(char32_t character) {
  const auto code = static_cast<utf8proc_int32_t>(character);
  return utf8proc_islower(code) != 0 || utf8proc_isupper(code) != 0;
}

// Accents, apostrophes and the like, which case rules look through.
bool is_case_ignorable(char32_t character) {
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
         category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
         category == UTF8PROC_CATEGORY_SK ||
         std::u32string_view(U"'.:·‘’").find(character) != std::u32string_view::npos;
}

template <class Iterator>
bool next_letter_has_case(const Iterator& begin, const Iterator& end) {
  const Iterator letter = std::find_if_not(begin, end, is_case_ignorable);
  return letter != end && has_case(*letter);
}

}  // namespace

size_t find_invalid_utf8(std::string_view bytes) {
  for (size_t at = 0; at < bytes.size();) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length =
        is_ascii(bytes[at]) ? 1 : decode_first(bytes.substr(at), character);
    if (length < 0) return at;
    at += length;
  }
  return std::string_view::npos;
}

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = static_cast<unsigned char>(text.front());
  const utf8proc_ssize_t length = is_ascii(text.front()) ? 1 : decode_first(text, character);
  text.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? character : 0xFFFD;
}

void append_utf8(std::string& text, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t length =
      utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(bytes.begin(), bytes.begin() + length);
}

std::u32string to_characters(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) characters += take_character(text);
  return characters;
}

char major_category(char32_t character) {
  return utf8proc_category_string(static_cast<utf8proc_int32_t>(character))[0];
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
  const std::u32string characters = to_characters(text);
  std::string lower;
  for (auto at = characters.begin(); at != characters.end(); ++at) {
    if (*at == U'Σ' && next_letter_has_case(std::reverse_iterator(at), characters.rend()) &&
        !next_letter_has_case(at + 1, characters.end())) {
      lower += "ς";
    } else if (*at == U'İ') {
      lower += "i\u0307";
    } else {
      append_utf8(lower, utf8proc_tolower(static_cast<utf8proc_int32_t>(*at)));
    }
  }
  return lower;
}

std::string to_composed(std::string_view text) {
  // Nothing below U+0300 changes, and that is the first character to begin with this byte.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xCC; })) {
    return std::string(text);
  }
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

char32_t lower_case(char32_t character) {
  return utf8proc_tolower(static_cast<utf8proc_int32_t>(character));
}

char32_t upper_case(char32_t character) {
  return utf8proc_toupper(static_cast<utf8proc_int32_t>(character));
}

std::string to_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) append_utf8(text, character);
  return text;
}

}  // namespace xtrain
