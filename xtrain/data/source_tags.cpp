#include "xtrain/data/source_tags.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/strings.h"

namespace xtrain {

void SourceTags::add(const SourceTags& other) {
  tags.insert(other.tags.begin(), other.tags.end());
  has_untagged |= other.has_untagged;
  has_unknown |= other.has_unknown;
}

void SourceTags::expect_fit(const std::optional<std::string>& tag, const Inputs& inputs,
                            std::string_view option) const {
  if (tags.empty()) return;  // The training files may have had tags in their text.
  if (tag) {
    if (tags.contains(*tag) || has_unknown) return;
    throw InputError("the model was not trained with the tag '{}'; {} takes {}", *tag, option,
                     fmt::join(tags, ", "));
  }
  for (size_t i = 0; !has_untagged && i < inputs.size(); ++i) {
    const std::string_view line = trim(inputs.text(i).text);
    const auto begins = [&](const std::string& own) { return line.starts_with(own + " "); };
    if (is_blank(line) || std::ranges::any_of(tags, begins)) continue;
    throw InputError("{}:{}: each corpus of this model had a tag, so it needs {} with one of {}",
                     inputs.file().string(), inputs.items[i].line, option, fmt::join(tags, ", "));
  }
}

}  // namespace xtrain
