#include "xtrain/data/input_shares.h"

#include "xtrain/base/strings.h"
#include "xtrain/text/records.h"

namespace xtrain {
namespace {

bool starts_block(const std::vector<std::string>& lines, size_t line) {
  size_t before = line;
  while (before > 0 && is_blank(lines[before - 1])) --before;
  return !is_blank(lines[line]) && 0 < before && before < line &&
         !trim(lines[before - 1]).starts_with('#');
}

InputLines part_of(const InputLines& input, size_t begin, size_t end) {
  const auto slice = [&](const auto& all) {
    return all.empty() ? all : std::vector(all.begin() + begin, all.begin() + end);
  };
  InputLines part{.first_index = input.first_index + static_cast<int64_t>(begin)};
  for (const InputLines::Column& column : input.columns) {
    part.columns.push_back({column.file, slice(column.lines), slice(column.line_numbers)});
  }
  return part;
}

}  // namespace

std::vector<InputLines> cut_input(const InputLines& input, size_t count, InputCuts cuts) {
  std::vector<InputLines> parts;
  for (size_t begin = 0; parts.size() < count;) {
    size_t end = std::max(begin, input.size() * (parts.size() + 1) / count);
    while (cuts == InputCuts::blocks && end < input.size() && !starts_block(input.lines(), end)) {
      ++end;
    }
    parts.push_back(part_of(input, std::exchange(begin, end), end));
  }
  return parts;
}

}  // namespace xtrain
