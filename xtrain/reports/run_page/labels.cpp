#include "xtrain/reports/run_page/labels.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

std::string shortened(std::string_view text, size_t most) {
  std::string_view rest = text;
  for (size_t i = 0; i < most && !rest.empty(); ++i) take_character(rest);
  return std::string(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "…");
}

// A guess, since only the browser knows the font. East Asian characters are twice as wide.
int width_of_label(std::string_view text, int per_character) {
  int width = 0;
  for (const char32_t character : to_characters(shortened(text, kLongestLabel))) {
    if (u_charType(static_cast<UChar32>(character)) == U_NON_SPACING_MARK) continue;
    width += character >= 0x2E80 ? 2 * per_character : per_character;
  }
  return width;
}

std::string_view direction_of(std::string_view text) {
  int64_t lead = 0;
  while (!text.empty()) {
    const UCharDirection direction = u_charDirection(static_cast<UChar32>(take_character(text)));
    if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) ++lead;
    if (direction == U_LEFT_TO_RIGHT) --lead;
  }
  return lead > 0 ? "rtl" : "ltr";
}

PageData first_lines(std::string_view text, size_t most) {
  const std::vector<std::string_view> all = split(text, '\n');
  PageData lines = PageData::array();
  for (size_t i = 0; i < std::min(all.size(), most); ++i) lines.push_back(shortened(all[i], 300));
  if (all.size() > most) lines.push_back("…");
  return lines;
}

std::string colour_class(size_t run) {
  return run < kFeaturedRuns ? fmt::format("run{}", run) : "rest";
}

PageData run_badge(size_t run, std::string_view label) {
  return {{"colour", colour_class(run)}, {"label", shortened(label, kLongestName)}};
}

}  // namespace xtrain
