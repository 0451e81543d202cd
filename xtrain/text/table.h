#pragma once

#include "xtrain/text/row_source.h"

namespace xtrain {

class TableSurvey;

// The rows of data in a TSV, CSV, JSON lines, TMX or XLSX file: without its title, its header and
// its empty rows. The format goes by the name's ending; any other is taken for TSV or CSV.
class Table {
 public:
  // The name may end in "#" and columns, as in "news.tsv#fr" or "verbs.xlsx#Sheet2!1,3". The file
  // is read once here, and whatever is ambiguous in it is an InputError.
  explicit Table(const Path& name);

  // From the header or the keys. None if there is no header.
  const std::vector<std::string>& names() const { return names_; }
  size_t width() const { return width_; }
  // The columns in the name, from 0.
  const std::vector<size_t>& chosen() const { return chosen_; }
  // The column with that name or that number from 1, or an InputError that lists them.
  size_t column(std::string_view name) const;

  // Each cell is one line, without white space at its ends.
  void for_each_row(std::span<const size_t> columns,
                    const std::function<void(std::span<const std::string>)>& take) const;

 private:
  void find_header(const TableSurvey& survey, std::span<const std::string> wanted);
  void take_header(const CellRow& header);
  bool is_header(const CellRow& row, const TableSurvey& survey) const;
  void expect_width(const CellRow& row) const;

  Path file_;
  std::unique_ptr<RowSource> rows_;
  std::vector<std::string> names_;
  std::vector<std::string> header_;
  int64_t first_line_ = 0;  // Rows before this one are no data.
  size_t margin_ = 0;       // Empty columns on the left.
  size_t width_ = 0;
  size_t usual_extent_ = 0;  // Of a row, up to its last cell that is not empty.
  size_t most_cells_ = 0;    // In a row, with the empty ones.
  std::vector<size_t> chosen_;
};

}  // namespace xtrain
