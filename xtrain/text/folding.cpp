#include "xtrain/text/folding.h"

#include <utf8proc.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "xtrain/text/graphemes.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string with_accents_apart(std::string_view text) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_DECOMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace

std::string folded(std::string_view text, Folding folding) {
  if (folding == Folding::none) return std::string(text);
  return with_straight_apostrophes(to_composed(text));
}

std::string accented_like(std::string_view typed, std::string_view text) {
  const std::string whole = to_composed(typed);
  if (whole == typed) return std::string(text);
  if (whole == text) return std::string(typed);
  if (with_accents_apart(typed) == typed) return with_accents_apart(text);
  std::map<std::string, std::string_view, std::less<>> as_typed;
  for (const std::string_view one : graphemes_of(typed)) as_typed.emplace(to_composed(one), one);
  std::string result;
  for (const std::string_view one : graphemes_of(text)) {
    const auto found = as_typed.find(one);
    result += found != as_typed.end() ? found->second : one;
  }
  return result;
}

}  // namespace xtrain
