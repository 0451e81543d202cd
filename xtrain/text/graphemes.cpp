#include "xtrain/text/graphemes.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <memory>

#include "xtrain/base/error.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

std::vector<std::string_view> graphemes_of(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  // An iterator is slow to make, and threads cannot share one.
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
  const std::string valid = replace_invalid_utf8(text, "?");  // Byte offsets are unchanged.
  UText view = UTEXT_INITIALIZER;
  const icu::LocalUTextPointer closer(
      utext_openUTF8(&view, valid.data(), std::ssize(valid), &status));
  if (breaks) breaks->setText(&view, status);
  if (!breaks || U_FAILURE(status))
    throw Error("ICU cannot find graphemes: {}", u_errorName(status));

  std::vector<std::string_view> graphemes;
  for (int32_t begin = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE;
       begin = end) {
    graphemes.push_back(text.substr(begin, end - begin));
  }
  return graphemes;
}

}  // namespace xtrain
