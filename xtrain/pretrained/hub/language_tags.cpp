#include "xtrain/pretrained/hub/language_tags.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

// The language tag that a text begins with; empty if there is none.
std::string_view leading_tag(std::string_view text) {
  const size_t end = text.starts_with(">>") ? text.find("<<") : std::string_view::npos;
  return end == std::string_view::npos ? "" : text.substr(0, end + 2);
}

}  // namespace

LanguageTags::LanguageTags(const PieceTable& pieces, std::string source)
    : source_(std::move(source)) {
  for (Token id = 0; id < pieces.size(); ++id) {
    if (!pieces[id].empty() && leading_tag(pieces[id]) == pieces[id]) tags_.push_back(pieces[id]);
  }
  std::ranges::sort(tags_);
}

void LanguageTags::check(std::string_view text) const {
  if (tags_.empty() || strip_spaces(text).empty()) return;
  const std::string_view tag = leading_tag(text);
  if (!tag.empty() && !std::ranges::binary_search(tags_, tag)) {
    throw InputError("{} has no target language '{}'. Its tags are {}", source_, tag,
                     fmt::join(tags_, " "));
  }
  if (tag.empty() && tags_.size() > 1 && !has_warned_.exchange(true)) {
    log::warn(
        "{} writes several languages, but a line does not say which. Start it with a tag, or set "
        "the model's prefix to one: {}",
        source_, fmt::join(tags_, " "));
  }
}

}  // namespace xtrain::hub
