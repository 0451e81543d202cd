#include "xtrain/formats/annotation.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

bool has_column(const Sentence::Columns& columns, std::string_view name) {
  return std::ranges::find(columns, name) != columns.end();
}

void erase_fields(std::vector<std::string>& fields, const Sentence::Columns& columns,
                  const std::function<bool(std::string_view)>& is_gone) {
  for (size_t i = 0; i < std::min(fields.size(), columns.size()); ++i) {
    if (columns[i] != "misc") {
      if (is_gone(columns[i])) fields[i] = kNoValue;
      continue;
    }
    std::vector<std::string_view> kept = split(fields[i], '|');
    std::erase_if(kept,
                  [&](std::string_view one) { return is_gone(one.substr(0, one.find('='))); });
    fields[i] = kept.empty() ? std::string(kNoValue) : fmt::to_string(fmt::join(kept, "|"));
  }
}

}  // namespace

bool is_attribute(const Sentence::Columns& columns, std::string_view name) {
  return !has_column(columns, name) && has_column(columns, "misc");
}

void erase_annotation(Sentence& sentence, const std::function<bool(std::string_view)>& is_gone) {
  for (Sentence::Word& word : sentence.words) erase_fields(word.fields, *sentence.columns, is_gone);
  for (Sentence::Aside& aside : sentence.asides) {
    if (Sentence::Word* row = aside.row()) erase_fields(row->fields, *sentence.columns, is_gone);
  }
}

}  // namespace xtrain
