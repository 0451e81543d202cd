#include "xtrain/reports/run_page/labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

std::string shortened(std::string_view text, size_t most) {
  std::string_view rest = text;
  for (size_t i = 0; i < most && !rest.empty(); ++i) take_character(rest);
  return std::string(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "…");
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
