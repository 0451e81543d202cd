#include "xtrain/annotators/column_reader.h"

#include <algorithm>
#include <map>
#include <set>
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/span_labels.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Punctuation is a label in some tag sets, but it also ends sentences.
bool is_punctuation_mark(std::string_view field) {
  return field != kNoValue && std::ranges::all_of(to_characters(field), [](char32_t character) {
           return major_category(character) == 'P';
         });
}

// Labels that the model lacks are still no words if they are plainly those of spans.
bool are_plainly_labels(const std::vector<std::string_view>& endings) {
  const auto is_of_span = [](std::string_view ending) {
    return ending == "O" || looks_like_label(SpanLabel(ending).type);
  };
  return endings.size() > 1 && std::ranges::all_of(endings, is_of_span);
}

// "X" may stand in for all the labels, but the "B" of "Plan B" and "vitamin B" is a word.
bool are_all_alike(const std::vector<std::string_view>& endings) {
  return endings.size() > 2 && std::ranges::count(endings, endings[0]) == std::ssize(endings);
}

}  // namespace

void ColumnReader::Args::check(Problems& problems) const {
  const std::set<std::string> names(columns.begin(), columns.end());
  if (!names.contains("form") || names.size() < columns.size()) {
    problems.error("columns", "the columns must have different names, and one must be 'form'");
  }
}

// One line of running text is enough to tell, so that its writer gets an answer at once.
bool ColumnReader::recognises(LineSource& source) const {
  for (size_t ahead = 0; const std::string* line = source.peek(ahead); ++ahead) {
    if (is_blank(*line)) continue;
    const std::vector<std::string_view> fields = split_columns(*line);
    return fields.size() <= columns_->size() || looks_like_label(fields.back()) ||
           line->starts_with('#') || line->find('\t') != std::string::npos;
  }
  return false;
}

ColumnReader::Fit ColumnReader::fit_of_row(std::string_view line, const LabelTest& is_known) const {
  const std::vector<std::string_view> fields = split_columns(line);
  const size_t form = std::ranges::find(*columns_, "form") - columns_->begin();
  if (fields.size() < 2) return Fit::bare;
  const std::string_view last = trim_label(fields.back());
  const std::string_view word = fields[std::min(form, fields.size() - 1)];
  const auto is_label = [&](size_t column, std::string_view value) {
    return value == kNoValue || (is_known((*columns_)[column], word, value) &&
                                 (value == word || !is_punctuation_mark(value)));
  };
  const auto ends_in_known = [&] { return is_label(columns_->size() - 1, last); };
  if (trim(line).find('\t') != std::string_view::npos) {
    return last.find(' ') == std::string_view::npos || ends_in_known() ? Fit::labelled : Fit::text;
  }
  if (fields.size() > columns_->size()) {
    const bool has_more_labels = ends_in_known() || looks_like_label(fields[fields.size() - 2]);
    return looks_like_label(last) && has_more_labels ? Fit::doubtful : Fit::text;
  }
  if (fields.size() == form + 1 && parse_number<int64_t>(fields[0])) return Fit::labelled;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i != form && is_label(i, trim_label(fields[i]))) return Fit::labelled;
  }
  return looks_like_label(last) ? Fit::doubtful : Fit::text;
}

// Spaces part columns as they part words, so only labels that the model knows tell the two apart.
ColumnReader::Fit ColumnReader::fit(std::string_view record, const LabelTest& is_known) const {
  const std::vector<std::string_view> lines = split(record, '\n');
  const std::vector<bool> rows = find_rows(lines);
  std::map<Fit, size_t> votes;
  std::set<size_t> widths;
  std::vector<std::string_view> endings;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_document_mark(lines[i]) || opens_conllu(lines[i])) return Fit::labelled;
    if (!rows[i]) continue;
    ++votes[fit_of_row(lines[i], is_known)];
    const std::vector<std::string_view> fields = split_columns(lines[i]);
    widths.insert(fields.size());
    if (!fields.empty()) endings.push_back(fields.back());
  }
  const size_t others = votes[Fit::doubtful] + votes[Fit::text];
  if (votes[Fit::labelled] > others) return Fit::labelled;
  if (others == 0) return Fit::bare;
  if (votes[Fit::labelled] + votes[Fit::doubtful] < votes[Fit::text]) return Fit::text;
  // A table with too many columns is refused, and in one with too few nothing is overwritten.
  const bool is_regular = votes[Fit::text] == 0 && widths.size() == 1;
  const bool is_other_table = others > 1 && *widths.begin() != columns_->size();
  if (is_regular && (is_other_table || are_plainly_labels(endings))) return Fit::labelled;
  return is_regular && are_all_alike(endings) ? Fit::ambiguous : Fit::doubtful;
}

Sentence ColumnReader::from_words(std::span<const std::string_view> words, int64_t /*id*/) const {
  Sentence sentence{columns_};
  for (const std::string_view word : words) sentence.add_word(word);
  return sentence;
}

}  // namespace xtrain
