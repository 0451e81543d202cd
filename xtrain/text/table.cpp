#include "xtrain/text/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "xtrain/base/error.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/column_labels.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kMostRowsAboveData = 30;

std::string format_ending_of(Path file) {
  if (file.extension() == ".gz") file.replace_extension();
  return to_lower(file.extension().string());
}

std::unique_ptr<RowSource> rows_in(const Path& file, const std::optional<std::string>& sheet) {
  const std::string ending = format_ending_of(file);
  if (ending == ".xlsx" || ending == ".xlsm") return workbook_rows(file, sheet);
  if (ending == ".xls" || ending == ".ods" || ending == ".numbers")
    throw InputError("{}: save the spreadsheet as .xlsx or .csv", file.string());
  if (ending == ".tmx") return tmx_rows(file);
  if (ending == ".json" || ending == ".jsonl" || ending == ".ndjson") return json_rows(file);
  return delimited_rows(file, ending == ".csv");
}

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

size_t most_common(const std::map<size_t, int64_t>& counts) {
  const auto by_count = [](const auto& entry) { return std::pair(entry.second, entry.first); };
  return counts.empty() ? 0 : std::ranges::max_element(counts, {}, by_count)->first;
}

}  // namespace

struct Table::Survey {
  void add(CellRow& row) {
    tidy_cells(row);
    if (filled_cells(row) == 0) {
      if (!top.empty() && top.size() < kMostRowsAboveData) gap_before.insert(top.size());
      return;
    }
    ++extents[extent_of(row)];
    ++sizes[row.cells.size()];
    ++margins[std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin()];
    constexpr size_t kSampleRows = 300;
    if (top.size() < kSampleRows) top.push_back(row);
  }

  // Whether hardly any of the later rows could be a header, as many in a list of words could.
  bool labels_stand_out() const {
    constexpr int64_t kOneIn = 20;
    return std::ssize(top) > 2 &&
           (std::ranges::count_if(top, is_row_of_labels) - 1) * kOneIn < std::ssize(top);
  }

  std::vector<CellRow> top;     // The first rows that are not empty.
  std::set<size_t> gap_before;  // Those of them that follow an empty row.
  // How many rows have each.
  std::map<size_t, int64_t> sizes;
  std::map<size_t, int64_t> extents;
  std::map<size_t, int64_t> margins;
};

Table::Table(const Path& name) : file_(file_behind(name)) {
  std::string columns = columns_named_in(name).value_or("");
  std::optional<std::string> sheet;
  if (const size_t mark = columns.rfind('!');
      mark != std::string::npos && format_ending_of(file_).starts_with(".xls")) {
    sheet = columns.substr(0, mark);
    columns.erase(0, mark + 1);
  }
  std::vector<std::string> wanted;
  for (const std::string_view part : split(columns, ',')) {
    if (!columns.empty()) wanted.emplace_back(trim(part));
  }
  rows_ = rows_in(file_, sheet);
  Survey survey;
  rows_->scan([&](CellRow& row) { survey.add(row); });
  if (survey.top.empty()) throw InputError("{} has no rows", file_.string());
  if (rows_->layout() == RowSource::Layout::keyed) {
    names_ = rows_->keys();
    width_ = names_.size();
  } else {
    find_header(survey, wanted);
  }
  for (const std::string& one : wanted) chosen_.push_back(column(one));
}

bool Table::is_header(const CellRow& row, const Survey& survey) const {
  std::vector<std::string> labels = row.cells;
  std::erase(labels, "");
  if (std::set(labels.begin(), labels.end()).size() < labels.size()) return false;
  if (std::ranges::all_of(labels, is_known_column_label)) return true;
  if (!is_row_of_labels(row) || !survey.labels_stand_out()) return false;
  // Codes of three letters are too often words, such as "cat" and "sun".
  const auto is_telling = [](const std::string& label) {
    return label.size() != 3 && is_known_column_label(label);
  };
  if (std::ranges::any_of(labels, is_telling)) return true;
  throw InputError(
      "{}:{}: this row may be a header or data. If it is a header, choose the columns by their "
      "names, "
      "as in \"{}#{}\"; if not, put a header such as source, target above it",
      file_.string(), row.line, file_.filename().string(), labels[0]);
}

void Table::find_header(const Survey& survey, std::span<const std::string> wanted) {
  const std::span top =
      std::span(survey.top).first(std::min(survey.top.size(), kMostRowsAboveData));
  const size_t usual_extent = most_common(survey.extents);
  const size_t usual_margin = most_common(survey.margins);
  const auto names_a_column = [&](const CellRow& row) {
    return (filled_cells(row) > 1 || usual_extent - usual_margin == 1) &&
           std::ranges::any_of(wanted, [&](const std::string& name) {
             return !parse_number<size_t>(name) &&
                    std::ranges::count(row.cells, folded_label(name), folded_label) > 0;
           });
  };
  auto header = std::ranges::find_if(top, names_a_column);
  auto first = top.begin();
  if (header == top.end()) {
    // A title is a row of one cell, or whatever stands above an empty row and a header.
    const auto is_title = [&](const CellRow& row) { return filled_cells(row) == 1; };
    const auto has_many = std::ranges::find_if_not(top, is_title);
    auto candidate = has_many != top.end() ? has_many : top.begin();
    for (const size_t place : survey.gap_before) {
      if (place < top.size() && filled_cells(top[place]) >= filled_cells(*candidate) &&
          std::ranges::all_of(
              top[place].cells,
              [](const std::string& cell) {
                return cell.empty() || is_known_column_label(cell);
              }) &&
          !is_row_of_labels(*candidate)) {
        candidate = top.begin() + static_cast<int64_t>(place);
        break;
      }
    }
    if (is_header(*candidate, survey)) header = candidate;
    // Without a header, a row of one cell may as well be a pair that lacks a side.
    const bool is_set_off = survey.gap_before.contains(candidate - top.begin());
    while (first != candidate && (is_set_off || first->cells.size() < usual_extent)) ++first;
  }
  first_line_ = header != top.end() ? header->line + 1 : first->line;
  margin_ = usual_margin;
  width_ = usual_extent_ = usual_extent;
  most_cells_ = most_common(survey.sizes);
  for (const CellRow& row : survey.top) {
    if (row.line + 1 < first_line_) continue;
    while (margin_ > 0 &&
           std::ranges::any_of(std::span(row.cells).first(std::min(margin_, row.cells.size())),
                               std::not_fn(&std::string::empty))) {
      --margin_;
    }
  }
  if (header != top.end()) {
    if (rows_->layout() == RowSource::Layout::delimited && header->cells.size() < usual_extent) {
      throw InputError(
          "{}:{}: the header has {}, but most rows have {}; name every column, and quote the cells "
          "that hold the delimiter",
          file_.string(), header->line, count_of(header->cells.size(), "cell"), usual_extent);
    }
    most_cells_ = std::max(most_cells_, header->cells.size());
    width_ = std::max(width_, extent_of(*header));
    header_ = header->cells;
    header_.resize(width_);
    names_.assign(header_.begin() + static_cast<int64_t>(margin_), header_.end());
  }
  width_ -= margin_;
}

size_t Table::column(std::string_view name) const {
  if (const auto number = parse_number<size_t>(name); number && *number >= 1 && *number <= width_)
    return *number - 1;
  // A whole name is best; then the end of a JSON path, or a language without its region.
  const std::string wanted = folded_label(name);
  std::array<std::vector<size_t>, 2> fitting;
  for (size_t i = 0; i < names_.size() && !wanted.empty(); ++i) {
    const std::string own = folded_label(names_[i]);
    if (own == wanted) fitting[0].push_back(i);
    const bool has_region =
        own.size() == wanted.size() + 3 && !own.ends_with("id") && own.starts_with(wanted + "_");
    if (own.ends_with("." + wanted) || own.starts_with(wanted + "-") || has_region)
      fitting[1].push_back(i);
  }
  const std::vector<size_t>& best = fitting[0].empty() ? fitting[1] : fitting[0];
  if (best.size() == 1) return best[0];
  throw InputError(
      "{} has {} column '{}'; {}", file_.string(), best.empty() ? "no" : "more than one", name,
      names_.empty()
          ? fmt::format("it has no header, and {} numbered from 1", count_of(width_, "column"))
          : fmt::format("its columns are {}", fmt::join(names_, ", ")));
}

// A stray delimiter would shift the cells after it into the wrong columns.
void Table::expect_width(const CellRow& row) const {
  const size_t width = margin_ + width_;
  const size_t extent = extent_of(row);
  const bool is_too_long =
      extent > width || (row.cells.size() > most_cells_ && extent > usual_extent_);
  if (rows_->layout() != RowSource::Layout::delimited ||
      (!is_too_long && row.cells.size() >= usual_extent_)) {
    return;
  }
  throw InputError(
      "{}:{}: this row has {}, but the table has {}{}", file_.string(), row.line,
      count_of(row.cells.size() - std::min(margin_, row.cells.size()), "cell"),
      count_of(width_, "column"),
      row.cells.size() > width ? "; a cell that holds the delimiter must be quoted" : "");
}

void Table::for_each_row(std::span<const size_t> columns,
                         const std::function<void(std::span<const std::string>)>& take) const {
  std::vector<std::string> cells;
  rows_->scan([&](CellRow& row) {
    stop_if_requested();
    tidy_cells(row);
    if (row.line < first_line_ || (filled_cells(row) == 0 && row.faults.empty())) return;
    expect_width(row);
    row.cells.resize(margin_ + width_);
    if (row.cells == header_) return;  // Files that were joined have it several times.
    cells.clear();
    for (const size_t column : columns) {
      if (const auto fault = row.faults.find(margin_ + column); fault != row.faults.end())
        throw InputError("{}:{}: {}", file_.string(), row.line, fault->second);
      cells.push_back(row.cells[margin_ + column]);
    }
    take(cells);
  });
}

}  // namespace xtrain
