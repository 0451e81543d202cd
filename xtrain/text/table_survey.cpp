#include "xtrain/text/table_survey.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/column_labels.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kMostRowsAboveData = 30;
constexpr size_t kSurveyedRows = 300;

size_t margin_of(const CellRow& row) {
  return std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
}

size_t most_common(const std::map<size_t, int64_t>& counts) {
  const auto by_count = [](const auto& entry) { return std::pair(entry.second, entry.first); };
  return counts.empty() ? 0 : std::ranges::max_element(counts, {}, by_count)->first;
}

}  // namespace

void tidy_cells(CellRow& row) {
  for (std::string& cell : row.cells) {
    if (cell.find_first_of("\r\n") != std::string::npos) {
      std::vector<std::string_view> lines;
      std::ranges::replace(cell, '\r', '\n');
      for (const std::string_view line : split(cell, '\n')) {
        if (!trim(line).empty()) lines.push_back(trim(line));
      }
      cell = fmt::to_string(fmt::join(lines, " "));
    }
    cell = std::string(strip_spaces(cell));
  }
}

size_t filled_cells(const CellRow& row) {
  return row.cells.size() - std::ranges::count(row.cells, "");
}

// The number of cells up to the last one that holds something.
size_t extent_of(const CellRow& row) {
  size_t extent = row.cells.size();
  while (extent > 0 && row.cells[extent - 1].empty()) --extent;
  return extent;
}

bool is_row_of_labels(const CellRow& row) {
  return std::ranges::all_of(row.cells, [](const std::string& cell) {
    return cell.empty() || could_be_column_label(cell) || is_known_column_label(cell);
  });
}

std::string folded_label(std::string_view label) { return to_lower(to_composed(label)); }

void TableSurvey::add(CellRow& row) {
  tidy_cells(row);
  if (filled_cells(row) == 0) {
    if (!top_.empty() && top_.size() < kMostRowsAboveData) after_gap_.insert(top_.size());
    return;
  }
  ++sizes_[row.cells.size()];
  ++extents_[extent_of(row)];
  ++margins_[margin_of(row)];
  if (top_.size() < kSurveyedRows) top_.push_back(row);
}

size_t TableSurvey::usual_size() const { return most_common(sizes_); }

size_t TableSurvey::usual_extent() const { return most_common(extents_); }

size_t TableSurvey::margin_from(int64_t line) const {
  size_t margin = most_common(margins_);
  for (const CellRow& row : top_) {
    if (row.line >= line) margin = std::min(margin, margin_of(row));
  }
  return margin;
}

bool TableSurvey::labels_stand_out() const {
  constexpr int64_t kOneIn = 20;
  return top_.size() > 2 &&
         (std::ranges::count_if(top_, is_row_of_labels) - 1) * kOneIn < std::ssize(top_);
}

std::span<const CellRow> TableSurvey::rows_above_data() const {
  return std::span(top_).first(std::min(top_.size(), kMostRowsAboveData));
}

const CellRow* TableSurvey::row_naming(std::span<const std::string> names) const {
  const bool has_one_column = usual_extent() == most_common(margins_) + 1;
  for (const CellRow& row : rows_above_data()) {
    const auto is_in_row = [&](const std::string& name) {
      return !parse_number<size_t>(name) &&
             std::ranges::count(row.cells, folded_label(name), folded_label) > 0;
    };
    if ((filled_cells(row) > 1 || has_one_column) && std::ranges::any_of(names, is_in_row))
      return &row;
  }
  return nullptr;
}

size_t TableSurvey::place_after_title() const {
  const std::span rows = rows_above_data();
  const auto first =
      std::ranges::find_if(rows, [](const CellRow& row) { return filled_cells(row) > 1; });
  if (first == rows.end()) return 0;
  const auto is_known = [](const std::string& cell) {
    return cell.empty() || is_known_column_label(cell);
  };
  for (const size_t place : after_gap_) {
    if (place < rows.size() && !is_row_of_labels(*first) &&
        filled_cells(rows[place]) >= filled_cells(*first) &&
        std::ranges::all_of(rows[place].cells, is_known)) {
      return place;
    }
  }
  return first - rows.begin();
}

size_t TableSurvey::place_of_data(size_t after_title) const {
  if (after_gap_.contains(after_title)) return after_title;
  size_t place = 0;
  while (place < after_title && top_[place].cells.size() < usual_extent()) ++place;
  return place;
}

}  // namespace xtrain
