#include "xtrain/text/boundaries.h"

#include <unicode/brkiter.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <memory>

#include "xtrain/base/error.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

template <auto kMakeIterator>
std::vector<std::string_view> cut_at_boundaries(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  // An iterator is slow to make, and threads cannot share one.
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      kMakeIterator(icu::Locale::getRoot(), status));
  const std::string valid = replace_invalid_utf8(text, "?");  // Byte offsets are unchanged.
  UText view = UTEXT_INITIALIZER;
  const icu::LocalUTextPointer closer(
      utext_openUTF8(&view, valid.data(), std::ssize(valid), &status));
  if (breaks) breaks->setText(&view, status);
  if (!breaks || U_FAILURE(status)) throw Error("ICU cannot divide text: {}", u_errorName(status));

  std::vector<std::string_view> parts;
  for (int32_t begin = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE;
       begin = end) {
    parts.push_back(text.substr(begin, end - begin));
  }
  return parts;
}

}  // namespace

std::vector<std::string_view> graphemes_of(std::string_view text) {
  return cut_at_boundaries<&icu::BreakIterator::createCharacterInstance>(text);
}

std::vector<std::string_view> words_and_marks_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view part : cut_at_boundaries<&icu::BreakIterator::createWordInstance>(text)) {
    part = strip_spaces(part);
    for (std::string_view rest = part; !rest.empty();) {
      const char32_t character = take_character(rest);
      if (character != U'\'' && character != U'’' && !rest.empty()) continue;
      words.push_back(part.substr(0, part.size() - rest.size()));
      part = rest;
    }
  }
  return words;
}

bool is_of_unspaced_script(char32_t character) {
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(static_cast<UChar32>(character), &status);
  constexpr char32_t kLongVowelMark = U'ー';  // Both kinds of kana share it, so it has no script.
  return uscript_breaksBetweenLetters(script) != 0 || character == kLongVowelMark;
}

}  // namespace xtrain
