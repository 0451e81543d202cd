#include "xtrain/formats/columns.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <optional>
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"

namespace xtrain {
namespace {

using Fields = std::vector<std::string_view>;

bool holds_tab(std::string_view text) { return text.find('\t') != std::string_view::npos; }

// What the rows of a sentence that do not begin with # have in common.
struct UsualRow {
  explicit UsualRow(std::span<const std::string_view> lines) {
    for (const std::string_view line : lines) {
      if (line.starts_with('#') || is_document_mark(line)) continue;
      const Fields fields = split_columns(line);
      if (fields.empty()) continue;
      if (++count == 1) is_numbered = fields.size() > 1 && (fields[0] == "0" || fields[0] == "1");
      is_numbered &= fields[0][0] >= '0' && fields[0][0] <= '9';
      width = std::max(width, fields.size());
      has_tabs |= holds_tab(trim(line));
      ends_in_label &= looks_like_label(fields.back());
    }
  }

  size_t count = 0;
  size_t width = 0;  // 0 if there is no such row.
  bool has_tabs = false;
  bool ends_in_label = true;
  bool is_numbered = false;
};

// Whether a line that begins with # is a comment, and not the row of a word.
bool is_comment(std::string_view line, const UsualRow& usual, bool before_rows) {
  // "# key = value"
  const std::string_view start = line.substr(0, line.find('\t'));
  const bool is_spaced = start.starts_with("# ") || start.starts_with("## ");
  if (opens_conllu(line) || (is_spaced && start.find(" =", 2) != std::string_view::npos))
    return true;
  const Fields fields = split_columns(line);
  const bool has_tabs = holds_tab(trim(line));
  // "#rain" is a word that lacks its labels, and "#id=7" a comment.
  if (fields.size() == 1) {
    const bool is_setting = line.find('=') != std::string_view::npos;
    return usual.width > 1 && before_rows && (usual.is_numbered || is_setting);
  }
  const std::string_view last = fields.back();
  const bool ends_in_label = looks_like_label(last) || last == "#" || last == "$";
  if (usual.width == 0) return is_spaced && !has_tabs && !ends_in_label;
  // GermEval names a sentence's source in fields of their own.
  if (usual.is_numbered && usual.width > 2 && before_rows && fields[0] == "#" && !ends_in_label)
    return true;
  // A line as wide as the rows: "# O" is a row, but "# newdoc" is a comment if it looks unlike the
  // rows.
  if (fields.size() == usual.width) {
    if (has_tabs) return is_spaced && !usual.has_tabs;
    if (!before_rows || !is_spaced) return usual.has_tabs && !ends_in_label;
    return (usual.is_numbered && usual.width > 2 && (usual.count > 1 || !ends_in_label)) ||
           (!ends_in_label && (usual.has_tabs || usual.ends_in_label));
  }
  // A line of another width that ends in a label is a faulty row, which is to be reported.
  if (has_tabs) return is_spaced;
  if (is_spaced && fields.size() > usual.width && before_rows) return true;
  return !ends_in_label && (is_spaced || usual.width > 1);
}

class RowSplitter {
 public:
  RowSplitter(const Sentence::Columns& columns, Labels labels)
      : count_(columns.size()),
        form_(std::ranges::find(columns, "form") - columns.begin()),
        labels_(labels) {}

  size_t fewest() const { return labels_ == Labels::required ? count_ : form_ + 1; }

  Fields split_row(std::string_view line, bool among_tabs) const {
    Fields fields = split_columns(line);
    if (fields.size() < count_) {
      if (Fields all = with_blank_fields(line, fields); !all.empty()) return all;
    }
    // Where tabs separate the columns, a space is part of the word.
    if (among_tabs && !holds_tab(trim(line)) && fewest() == 1 && !looks_like_label(fields.back())) {
      return {trim(line)};
    }
    return fields;
  }

 private:
  // The line's fields, blank ones included. Empty unless the line has a field for each column.
  Fields with_blank_fields(std::string_view line, Fields filled) const {
    if (holds_tab(line)) {
      Fields all = split(line, '\t');
      while (!all.empty() && trim_label(all.back()).empty()) all.pop_back();
      if (all.size() != count_) return {};
      for (size_t i = 0; i < count_; ++i) {
        const std::string_view field = trim(all[i]);
        if (!field.empty() || i != form_) all[i] = field.empty() ? kNoValue : field;
      }
      return all;
    }
    const Fields all = split(line, ' ');
    const bool lacks_word =
        filled.size() + 1 == count_ && form_ < filled.size() && all[form_].empty();
    if (!lacks_word || (labels_ == Labels::optional && !looks_like_label(filled.back()))) return {};
    filled.insert(filled.begin() + static_cast<ptrdiff_t>(form_),
                  all[form_ + 1].empty() ? " " : "");
    return filled;
  }

  size_t count_;
  size_t form_;
  Labels labels_;
};

}  // namespace

std::vector<std::string_view> split_columns(std::string_view line) {
  line = trim(line);
  Fields fields = split(line, holds_tab(line) ? '\t' : ' ');
  for (std::string_view& field : fields) field = trim(field);
  std::erase(fields, "");
  while (fields.size() > 1 && trim_label(fields.back()).empty()) fields.pop_back();
  return fields;
}

bool is_document_mark(std::string_view line) { return line.starts_with("-DOCSTART-"); }

bool looks_like_label(std::string_view field) {
  field = trim_label(field);
  const std::string_view start = field.substr(0, field.find_first_of("-_"));
  return field == kNoValue || (!start.empty() && std::ranges::all_of(start, [](char letter) {
           return letter >= 'A' && letter <= 'Z';
         }));
}

std::vector<bool> find_rows(std::span<const std::string_view> lines) {
  std::optional<UsualRow> usual;
  std::vector<bool> rows;
  bool before_rows = true;
  for (const std::string_view line : lines) {
    const bool has_hash = line.starts_with('#');
    if (has_hash && !usual) usual.emplace(lines);
    rows.push_back(has_hash ? !is_comment(line, *usual, before_rows) : !is_document_mark(line));
    if (rows.back()) before_rows = false;
  }
  return rows;
}

Sentence parse_columns(std::string_view record, std::shared_ptr<const Sentence::Columns> columns,
                       Labels labels) {
  const size_t count = columns->size();
  const RowSplitter splitter(*columns, labels);
  Sentence sentence{std::move(columns)};
  const Fields lines = split(record, '\n');
  const std::vector<bool> rows = find_rows(lines);
  const auto some_row_holds = [&](char letter) {
    for (size_t i = 0; i < lines.size(); ++i) {
      if (rows[i] && lines[i].find(letter) != std::string_view::npos) return true;
    }
    return false;
  };
  const bool has_tabs = some_row_holds('\t');
  if (!has_tabs && some_row_holds(' ')) sentence.separator = ' ';
  for (int64_t line = 0; line < std::ssize(lines); ++line) {
    if (!rows[line]) {
      sentence.asides.push_back({sentence.size(), Sentence::Comment{std::string(lines[line])}});
      continue;
    }
    Fields fields = is_blank(lines[line]) ? Fields() : splitter.split_row(lines[line], has_tabs);
    if (fields.size() < splitter.fewest() || fields.size() > count) {
      throw sentence.error(line, fmt::format("expected {} ({}), got {}", count_of(count, "column"),
                                             fmt::join(*sentence.columns, ", "), fields.size()));
    }
    fields.resize(count, kNoValue);
    for (size_t i = 0; i < count; ++i) {
      if ((*sentence.columns)[i] == "form") continue;
      const std::string_view label = trim_label(fields[i]);
      fields[i] = label.empty() ? kNoValue : label;
    }
    sentence.words.push_back({{fields.begin(), fields.end()}, line});
  }
  return sentence;
}

}  // namespace xtrain
