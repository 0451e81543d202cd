#include "xtrain/text/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "xtrain/base/error.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/column_labels.h"
#include "xtrain/text/table_survey.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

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

}  // namespace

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
  TableSurvey survey;
  rows_->scan([&](CellRow& row) { survey.add(row); });
  if (survey.top().empty()) throw InputError("{} has no rows", file_.string());
  if (rows_->layout() == RowSource::Layout::keyed) {
    names_ = rows_->keys();
    width_ = names_.size();
  } else {
    find_header(survey, wanted);
  }
  for (const std::string& one : wanted) chosen_.push_back(column(one));
}

bool Table::is_header(const CellRow& row, const TableSurvey& survey) const {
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

void Table::find_header(const TableSurvey& survey, std::span<const std::string> wanted) {
  const CellRow* header = survey.row_naming(wanted);
  if (header == nullptr) {
    const size_t place = survey.place_after_title();
    if (is_header(survey.top()[place], survey)) header = &survey.top()[place];
    first_line_ = survey.top()[survey.place_of_data(place)].line;
  }
  width_ = usual_extent_ = survey.usual_extent();
  most_cells_ = survey.usual_size();
  margin_ = survey.margin_from(header != nullptr ? header->line : first_line_);
  if (header != nullptr) take_header(*header);
  width_ -= margin_;
}

void Table::take_header(const CellRow& header) {
  if (rows_->layout() == RowSource::Layout::delimited && header.cells.size() < usual_extent_) {
    throw InputError(
        "{}:{}: the header has {}, but most rows have {}; name every column, and quote the cells "
        "that hold the delimiter",
        file_.string(), header.line, count_of(header.cells.size(), "cell"), usual_extent_);
  }
  first_line_ = header.line + 1;
  most_cells_ = std::max(most_cells_, header.cells.size());
  width_ = std::max(width_, extent_of(header));
  header_ = header.cells;
  header_.resize(width_);
  names_.assign(header_.begin() + static_cast<int64_t>(margin_), header_.end());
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
