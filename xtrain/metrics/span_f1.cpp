#include "xtrain/metrics/span_f1.h"

#include <algorithm>
#include <array>
#include <ranges>
#include "xtrain/base/strings.h"
#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/span_labels.h"
#include "xtrain/metrics/matches.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

struct LabelledWord {
  std::string form;  // Empty if the label comes first.
  std::string label;
  int64_t line;
};
using LabelledSentence = std::vector<LabelledWord>;

// The fields of a word, which may be blank, and its line.
struct ColumnRow {
  std::vector<std::string> fields;
  int64_t line;
};
using ColumnTable = std::vector<std::vector<ColumnRow>>;

std::vector<LabelledSentence> read_attributes(const Document& document, std::string_view name) {
  std::vector<LabelledSentence> sentences;
  LineSource source = document.source();
  for (Record record; read_block(source, record);) {
    const Sentence sentence =
        at_record(document.file, record.line, [&] { return parse_conll(record.text); });
    if (sentence.size() > 0) sentences.emplace_back();
    for (size_t i = 0; i < sentence.size(); ++i) {
      sentences.back().push_back({to_composed(sentence.get(i, "form")),
                                  to_composed(sentence.get(i, name)),
                                  record.line + sentence.words[i].line});
    }
  }
  return sentences;
}

// A file that never writes O may mark the words outside spans by giving them no label.
bool leaves_outside_blank(const std::vector<LabelledSentence>& sentences, bool in_attribute) {
  SchemeSurvey survey;
  for (const LabelledSentence& words : sentences) {
    for (const LabelledWord& word : words) {
      if (word.label == "O") return false;
      survey.add(word.label != kNoValue ? std::optional<std::string_view>(word.label)
                                        : std::nullopt);
    }
    survey.end_sentence();
  }
  return in_attribute || survey.gaps_are_outside();
}

// A row that is narrower than the file's widest has a blank word, if it has room for one.
void restore_blank_fields(std::vector<std::string_view>& fields, std::string_view line,
                          size_t width) {
  if (fields.size() >= width) return;
  const bool has_tabs = line.find('\t') != std::string_view::npos;
  const std::vector<std::string_view> all = split(line, has_tabs ? '\t' : ' ');
  for (size_t i = 0; i < std::min(all.size(), fields.size()) && fields.size() < width; ++i) {
    if (trim(all[i]).empty()) fields.insert(fields.begin() + static_cast<ptrdiff_t>(i), "");
  }
}

ColumnTable read_table(const Document& document) {
  ColumnTable table;
  size_t width = 0;
  LineSource source = document.source();
  for (Record record; read_block(source, record);) {
    const std::vector<std::string_view> lines = split(record.text, '\n');
    const std::vector<bool> is_row = find_rows(lines);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (is_row[i]) width = std::max(width, split_columns(lines[i]).size());
    }
    std::vector<ColumnRow> rows;
    for (int64_t i = 0; i < std::ssize(lines); ++i) {
      if (!is_row[i]) continue;
      std::vector<std::string_view> fields = split_columns(lines[i]);
      restore_blank_fields(fields, lines[i], width);
      ColumnRow& row = rows.emplace_back(ColumnRow{{}, record.line + i});
      for (const std::string_view field : fields)
        row.fields.push_back(to_composed(trim_label(field)));
    }
    if (!rows.empty()) table.push_back(std::move(rows));
  }
  return table;
}

// The number of the last column with span labels. Nothing means the last field of each row.
std::optional<int> find_label_column(const ColumnTable& table) {
  if (table.empty()) return std::nullopt;
  const size_t width = table[0][0].fields.size();
  for (size_t number = width; number > 1; --number) {
    size_t labels = 0;
    size_t others = 0;
    for (const ColumnRow& row : table | std::views::join) {
      if (number > row.fields.size() || row.fields[number - 1] == kNoValue) continue;
      ++(is_span_label(row.fields[number - 1]) ? labels : others);
    }
    if (labels <= others) continue;
    return number < width ? std::optional(static_cast<int>(number)) : std::nullopt;
  }
  return std::nullopt;
}

// Whether the first column counts the words of each sentence, from 0 or 1.
bool has_word_numbers(const ColumnTable& table) {
  return std::ranges::all_of(table, [](const std::vector<ColumnRow>& rows) {
    const auto number_of = [](const ColumnRow& row) {
      return row.fields.empty() ? -1 : parse_number<int64_t>(row.fields[0]).value_or(-1);
    };
    int64_t next = number_of(rows[0]) == 0 ? 0 : 1;
    return std::ranges::all_of(rows,
                               [&](const ColumnRow& row) { return number_of(row) == next++; });
  });
}

std::vector<LabelledSentence> labels_in(const ColumnTable& table, std::optional<int> column,
                                        const Path& file) {
  const size_t form = has_word_numbers(table) ? 1 : 0;
  std::vector<LabelledSentence> sentences;
  for (const std::vector<ColumnRow>& rows : table) {
    LabelledSentence& words = sentences.emplace_back();
    for (const auto& [fields, line] : rows) {
      const size_t number = column ? *column : fields.size();
      if (number > fields.size()) {
        throw InputError("{}:{}: expected a label in column {}, got {}", file.string(), line,
                         number, count_of(fields.size(), "column"));
      }
      words.push_back({number > form + 1 ? fields[form] : "", fields.at(number - 1), line});
    }
  }
  return sentences;
}

// Reads the labels of the output and of the reference.
std::array<std::vector<LabelledSentence>, 2> read_labels(const Document& output,
                                                         const Document& reference,
                                                         const SpanF1Evaluator::Args& args) {
  if (args.attribute) {
    return {read_attributes(output, *args.attribute), read_attributes(reference, *args.attribute)};
  }
  const ColumnTable found = read_table(output);
  const ColumnTable wanted = read_table(reference);
  const std::optional<int> column = args.column ? args.column : find_label_column(wanted);
  const bool is_narrower =
      !args.column && !found.empty() && column > std::ssize(found[0][0].fields);
  return {labels_in(found, is_narrower ? std::nullopt : column, output.file),
          labels_in(wanted, column, reference.file)};
}

// Where the reference is not annotated, there is no span.
std::vector<Span> spans_of(const LabelledSentence& words, const LabelledSentence& gold) {
  Layer<std::string_view> labels(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (gold[i].label != kNoValue) labels[i] = words[i].label;
  }
  return spans_marked_by(labels);
}

// Refuses a reference with labels that mark no spans. In an output, such labels just count as
// outside.
void expect_span_labels(const Path& file, const LabelledSentence& words) {
  for (const LabelledWord& word : words) {
    if (word.label == kNoValue || is_span_label(word.label)) continue;
    throw InputError("{}:{}: expected a label such as O, B-PER or I-PER, got '{}'", file.string(),
                     word.line, word.label);
  }
}

void expect_some_label(const Path& file, const std::vector<LabelledSentence>& sentences) {
  const auto is_labelled = [](const LabelledWord& word) { return word.label != kNoValue; };
  if (sentences.empty() || std::ranges::any_of(sentences | std::views::join, is_labelled)) return;
  throw InputError("{}:{}: span_f1 needs a reference with labels, but every word has _",
                   file.string(), sentences[0][0].line);
}

void expect_same_words(const Path& output, const LabelledSentence& found, const Path& reference,
                       const LabelledSentence& wanted) {
  if (found.size() != wanted.size()) {
    throw InputError("the sentence at {}:{} has {} but that at {}:{} has {}", output.string(),
                     found[0].line, count_of(found.size(), "word"), reference.string(),
                     wanted[0].line, wanted.size());
  }
  for (size_t i = 0; i < found.size(); ++i) {
    if (found[i].form == wanted[i].form || found[i].form.empty() || wanted[i].form.empty())
      continue;
    throw InputError("{}:{} has '{}' where {}:{} has '{}'; the two files must have the same words",
                     output.string(), found[i].line, found[i].form, reference.string(),
                     wanted[i].line, wanted[i].form);
  }
}

}  // namespace

Measurement SpanF1Evaluator::measure_documents(const Document& output,
                                               const Document& reference) const {
  auto [found, wanted] = read_labels(output, reference, args_);
  if (leaves_outside_blank(wanted, args_.attribute.has_value())) {
    for (LabelledWord& word : wanted | std::views::join) {
      if (word.label == kNoValue) word.label = "O";
    }
  }
  expect_some_label(reference.file, wanted);
  const size_t common = std::min(found.size(), wanted.size());
  std::vector<Matches> matches(common);
  for (size_t i = 0; i < common; ++i) {
    expect_same_words(output.file, found[i], reference.file, wanted[i]);
    expect_span_labels(reference.file, wanted[i]);
    const std::vector<Span> gold = spans_of(wanted[i], wanted[i]);
    matches[i].in_reference = gold.size();
    for (const Span& span : spans_of(found[i], wanted[i])) {
      ++matches[i].in_output;
      if (std::ranges::binary_search(gold, span)) ++matches[i].correct;
    }
  }
  if (found.size() != wanted.size()) {
    const bool extra = found.size() > common;
    throw InputError(
        "{} has {} but {} has {}; the first without a partner is at {}:{}", output.file.string(),
        count_of(found.size(), "sentence"), reference.file.string(), wanted.size(),
        (extra ? output : reference).file.string(), (extra ? found : wanted)[common][0].line);
  }
  return measure_sum(std::move(matches), {}, [](const Matches& sum) -> Score {
    return {.metric = "span_f1",
            .value = sum.f1(),
            .text = fmt::format("Span F1: {:.2f}% ({})", 100 * sum.f1(), sum.describe())};
  });
}

SpanF1Evaluator::Subject SpanF1Evaluator::subject(const Document& reference,
                                                  std::span<const std::string> columns) const {
  if (args_.attribute) return {{*args_.attribute}};
  const ColumnTable table = read_table(reference);
  // The column names do not apply to a reference with another layout.
  if (table.empty() || table[0][0].fields.size() != columns.size()) return {};
  const std::optional<int> column = args_.column ? args_.column : find_label_column(table);
  return {{columns[std::min<size_t>(column.value_or(columns.size()), columns.size()) - 1]}};
}

}  // namespace xtrain
