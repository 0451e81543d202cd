#include "xtrain/data/column_reader.h"

#include <algorithm>
#include <set>

namespace xtrain {

void ColumnReader::Args::check(Problems& problems) const {
  const std::set<std::string> names(columns.begin(), columns.end());
  if (!names.contains("form") || names.size() < columns.size()) {
    problems.error("columns", "the columns must have different names, and one must be 'form'");
  }
}

// Without tabs, columns are told from tokenised sentences by being equally many on every line.
bool ColumnReader::recognises(LineSource& source) const {
  constexpr size_t kLinesToCompare = 20;
  std::set<size_t> widths;
  size_t seen = 0;
  for (size_t ahead = 0; seen < kLinesToCompare && source.peek(ahead) != nullptr; ++ahead) {
    const std::string& line = *source.peek(ahead);
    if (is_blank(line)) continue;
    if (line.find('\t') != std::string::npos || is_document_mark(line)) return true;
    widths.insert(split_columns(line).size());
    if (widths.size() > 1 || *widths.begin() > columns_->size()) return false;
    ++seen;
  }
  return seen > 1;
}

Sentence ColumnReader::from_words(std::span<const std::string_view> words, int64_t /*id*/) const {
  Sentence sentence{columns_};
  for (const std::string_view word : words) sentence.add_word(word);
  return sentence;
}

}  // namespace xtrain
