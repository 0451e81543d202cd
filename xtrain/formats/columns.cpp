#include "xtrain/formats/columns.h"

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/base/strings.h"

namespace xtrain {

std::vector<std::string_view> split_columns(std::string_view line) {
  line = trim(line);
  const bool tabs = line.find('\t') != std::string_view::npos;
  std::vector<std::string_view> fields = split(line, tabs ? '\t' : ' ');
  for (std::string_view& field : fields) field = trim(field);
  std::erase(fields, "");
  return fields;
}

bool is_document_mark(std::string_view line) { return line.starts_with("-DOCSTART-"); }

Sentence parse_columns(std::string_view record, std::shared_ptr<const Sentence::Columns> columns,
                       Labels labels) {
  const size_t count = columns->size();
  const size_t fewest = labels == Labels::required
                            ? count
                            : 1 + (std::ranges::find(*columns, "form") - columns->begin());
  Sentence sentence{std::move(columns)};
  if (record.find('\t') == std::string_view::npos && record.find(' ') != std::string_view::npos) {
    sentence.separator = ' ';
  }
  int64_t line = 0;
  for (const std::string_view text : split(record, '\n')) {
    const std::vector<std::string_view> fields = split_columns(text);
    if (is_document_mark(text)) {
      sentence.asides.push_back({sentence.size(), std::string(text)});
    } else if (fields.size() < fewest || fields.size() > count) {
      throw RecordError(line, fmt::format("expected {} ({}), got {}", count_of(count, "column"),
                                          fmt::join(*sentence.columns, ", "), fields.size()));
    } else {
      sentence.words.push_back({{fields.begin(), fields.end()}, line});
      sentence.words.back().fields.resize(count, std::string(kNoValue));
    }
    ++line;
  }
  return sentence;
}

}  // namespace xtrain
