#include "xtrain/starter/annotation_format.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <map>
#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/formats/columns.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/span_labels.h"

namespace xtrain::starter {
namespace {

using Rows = std::vector<std::vector<std::string>>;

// The rows of the width that most have. Any other is refused later, with its line.
Rows rows_of_usual_width(const Path& file) {
  constexpr size_t kMostRows = 200'000;
  std::map<size_t, Rows> by_width;
  LineSource source(file);
  size_t count = 0;
  for (Record record; count < kMostRows && read_block(source, record);) {
    const std::vector<std::string_view> lines = split(record.text, '\n');
    for (size_t i = 0; const bool is_row : find_rows(lines)) {
      const std::vector<std::string_view> fields = split_columns(lines[i++]);
      if (is_row) by_width[fields.size()].emplace_back(fields.begin(), fields.end());
    }
    count += lines.size();
  }
  if (by_width.empty()) throw InputError("{} holds no sentence", file.string());
  return std::ranges::max_element(by_width, {}, [](const auto& one) { return one.second.size(); })
      ->second;
}

// What the values of a column, or of an attribute, say of spans.
struct SpanEvidence {
  void add(std::string_view value) {
    value = trim_label(value);
    if (value == kNoValue) return;
    ++(is_span_label(value) ? labels : others);
    if (const SpanLabel label(value); label.is_in_span()) types.emplace(label.type);
  }
  // A few slips do not hide a column.
  bool marks_spans() const { return !types.empty() && labels > 20 * others; }

  int64_t labels = 0;
  int64_t others = 0;
  std::set<std::string> types;
};

std::vector<std::string> entity_attribute(const Rows& rows) {
  std::map<std::string_view, SpanEvidence> by_name;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string_view attribute : split(row.back(), '|')) {
      const std::string_view name = attribute.substr(0, attribute.find('='));
      by_name[name].add(find_attribute(attribute, name));
    }
  }
  std::erase_if(by_name, [](const auto& one) { return !one.second.marks_spans(); });
  if (by_name.empty()) return {};
  const auto labels = [](const auto& one) { return one.second.labels; };
  return {std::string(std::ranges::max_element(by_name, {}, labels)->first)};
}

// The entities are in the last column of spans. A column before it that shares its types holds the
// spans around them, as in GermEval; one with other types holds chunks, as in CoNLL-2003.
AnnotationFormat name_columns(const Rows& rows) {
  const size_t width = rows[0].size();
  const auto is_numbered = [](const auto& row) { return parse_number<double>(row[0]).has_value(); };
  const size_t form =
      width > 2 && 2 * std::ranges::count_if(rows, is_numbered) > std::ssize(rows) ? 1 : 0;
  Sentence::Columns names;
  std::vector<size_t> places;
  std::set<std::string> types;
  for (size_t column = 0; column < width; ++column)
    names.push_back(column < form    ? "id"
                    : column == form ? "form"
                                     : fmt::format("column_{}", column + 1));
  for (size_t column = width; column-- > form + 1;) {
    SpanEvidence evidence;
    for (const std::vector<std::string>& row : rows) evidence.add(row[column]);
    const auto is_shared = [&](const std::string& type) { return types.contains(type); };
    if (!evidence.marks_spans() ||
        (!types.empty() && std::ranges::none_of(evidence.types, is_shared)))
      continue;
    places.insert(places.begin(), column);
    types.merge(evidence.types);
  }
  std::vector<std::string> entities;
  for (const size_t column : places) {
    names[column] = entities.empty() ? "entity" : fmt::format("entity_{}", entities.size() + 1);
    entities.push_back(names[column]);
  }
  return {AnnotationFormat::Kind::columns, std::make_shared<Sentence::Columns>(names), entities};
}

}  // namespace

AnnotationFormat AnnotationFormat::find(Task task, const Path& file) {
  if (task != Task::ner) return {task == Task::ud ? Kind::conllu : Kind::trees};
  const Rows rows = rows_of_usual_width(file);
  AnnotationFormat format = name_columns(rows);
  if (format.entities.empty() && rows[0].size() == empty_conll_sentence().columns->size())
    format = {.kind = Kind::conllu, .entities = entity_attribute(rows)};
  if (!format.entities.empty()) return format;
  throw InputError(
      "{} marks no entities: it needs a word on each line, and a column or an attribute in MISC "
      "with "
      "labels such as B-PER, I-PER and O",
      file.string());
}

Sentence AnnotationFormat::parse(std::string_view record) const {
  if (kind == Kind::trees) return parse_tree(record);
  if (kind == Kind::columns) return parse_columns(record, columns);
  Sentence sentence = parse_conll(record);
  sentence.arcs();  // Throws for heads that are no tree.
  return sentence;
}

std::string AnnotationFormat::reader(std::string_view train_files) const {
  if (kind == Kind::columns) {
    return fmt::format("!ColumnReader {{train_files: {}, columns: [{}]}}", train_files,
                       fmt::join(*columns, ", "));
  }
  return fmt::format("!{}Reader {{train_files: {}}}", kind == Kind::trees ? "Bracket" : "Conllu",
                     train_files);
}

std::string AnnotationFormat::description() const {
  if (kind == Kind::trees) return "trees in brackets";
  if (kind == Kind::columns) return fmt::format("the columns {}", fmt::join(*columns, ", "));
  return entities.empty() ? "CoNLL-U"
                          : fmt::format("CoNLL-U, with entities under {} in MISC", entities[0]);
}

}  // namespace xtrain::starter
