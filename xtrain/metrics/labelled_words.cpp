#include "xtrain/metrics/labelled_words.h"

#include <algorithm>
#include <ranges>
#include "xtrain/base/strings.h"
#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/span_labels.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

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

LabelledFiles checked_labels(LabelledFiles files, const Path& output, const Path& reference,
                             bool in_attribute) {
  auto& [found, wanted] = files;
  if (leaves_outside_blank(wanted, in_attribute)) {
    for (LabelledWord& word : wanted | std::views::join) {
      if (word.label == kNoValue) word.label = "O";
    }
  }
  expect_some_label(reference, wanted);
  const size_t common = std::min(found.size(), wanted.size());
  for (size_t i = 0; i < common; ++i) {
    expect_same_words(output, found[i], reference, wanted[i]);
    expect_span_labels(reference, wanted[i]);
  }
  if (found.size() == wanted.size()) return files;
  const bool extra = found.size() > common;
  throw InputError("{} has {} but {} has {}; the first without a partner is at {}:{}",
                   output.string(), count_of(found.size(), "sentence"), reference.string(),
                   wanted.size(), (extra ? output : reference).string(),
                   (extra ? found : wanted)[common][0].line);
}

}  // namespace

std::vector<LabelledFiles> read_label_columns(const Document& output, const Document& reference,
                                              std::span<const int> columns) {
  const ColumnTable found = read_table(output);
  const ColumnTable wanted = read_table(reference);
  std::vector<LabelledFiles> all;
  const auto add = [&](std::optional<int> in_output, std::optional<int> in_reference) {
    all.push_back(checked_labels(
        {labels_in(found, in_output, output.file), labels_in(wanted, in_reference, reference.file)},
        output.file, reference.file, false));
  };
  for (const int column : columns) add(column, column);
  if (columns.empty()) {
    const std::optional<int> column = find_label_column(wanted);
    const bool is_narrower = !found.empty() && column > std::ssize(found[0][0].fields);
    add(is_narrower ? std::nullopt : column, column);
  }
  return all;
}

LabelledFiles read_label_attribute(const Document& output, const Document& reference,
                                   std::string_view name) {
  return checked_labels({read_attributes(output, name), read_attributes(reference, name)},
                        output.file, reference.file, true);
}

std::vector<std::string> label_column_names(const Document& reference, std::span<const int> columns,
                                            std::span<const std::string> names) {
  const ColumnTable table = read_table(reference);
  if (table.empty() || table[0][0].fields.size() != names.size()) return {};
  if (columns.empty()) return {names[find_label_column(table).value_or(names.size()) - 1]};
  std::vector<std::string> read;
  for (const int column : columns)
    read.push_back(names[std::min<size_t>(column, names.size()) - 1]);
  return read;
}

}  // namespace xtrain
