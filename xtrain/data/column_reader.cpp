#include "xtrain/data/column_reader.h"

#include <algorithm>
#include <set>
#include "xtrain/formats/conllu.h"

namespace xtrain {

void ColumnReader::Args::check(Problems& problems) const {
  const std::set<std::string> names(columns.begin(), columns.end());
  if (!names.contains("form") || names.size() < columns.size()) {
    problems.error("columns", "the columns must have different names, and one must be 'form'");
  }
}

// Without tabs, the lines of the first sentence must have equally many fields, and either end in
// what looks like a label or be followed by a blank line.
bool ColumnReader::recognises(LineSource& source) const {
  constexpr size_t kLinesToCompare = 20;
  size_t width = 0;
  size_t seen = 0;
  bool labelled = true;
  for (size_t ahead = 0; const std::string* line = source.peek(ahead); ++ahead) {
    if (seen == kLinesToCompare || (seen > 0 && is_blank(*line)))
      return seen > 1 || width <= columns_->size();
    if (is_blank(*line)) continue;
    if (line->find('\t') != std::string::npos || is_document_mark(*line) || opens_conllu(*line))
      return true;
    const std::vector<std::string_view> fields = split_columns(*line);
    labelled = labelled && looks_like_label(fields.back());
    if (seen++ > 0 && fields.size() != width) return false;
    width = fields.size();
    if (width > columns_->size() && !labelled) return false;
  }
  return seen > 1 ? labelled || width == 1 : labelled && width == columns_->size();
}

Sentence ColumnReader::from_words(std::span<const std::string_view> words, int64_t /*id*/) const {
  Sentence sentence{columns_};
  for (const std::string_view word : words) sentence.add_word(word);
  return sentence;
}

}  // namespace xtrain
