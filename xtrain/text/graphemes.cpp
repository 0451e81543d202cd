#include "xtrain/text/graphemes.h"

#include <utf8proc.h>

#include "xtrain/text/unicode.h"

namespace xtrain {

std::vector<std::string_view> graphemes_of(std::string_view text) {
  std::vector<std::string_view> graphemes;
  utf8proc_int32_t state = 0;
  for (utf8proc_int32_t last = 0; !text.empty();) {
    const char* begin = text.data();
    const auto next = static_cast<utf8proc_int32_t>(take_character(text));
    if (!graphemes.empty() && !utf8proc_grapheme_break_stateful(last, next, &state)) {
      begin = graphemes.back().data();
      graphemes.pop_back();
    }
    graphemes.emplace_back(begin, text.data());
    last = next;
  }
  return graphemes;
}

}  // namespace xtrain
