#include "xtrain/text/folding.h"

#include <map>

#include "xtrain/text/boundaries.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

std::string folded(std::string_view text, Folding folding) {
  if (folding == Folding::none) return std::string(text);
  return with_straight_apostrophes(to_composed(text));
}

std::string accented_like(std::string_view typed, std::string_view text) {
  const std::string whole = to_composed(typed);
  if (whole == typed) return std::string(text);
  if (whole == text) return std::string(typed);
  if (to_decomposed(typed) == typed) return to_decomposed(text);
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
