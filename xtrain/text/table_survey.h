#pragma once

#include <set>
#include <span>

#include "xtrain/text/row_source.h"

namespace xtrain {

// Makes each cell one line, without white space at its ends.
void tidy_cells(CellRow& row);
size_t filled_cells(const CellRow& row);
// The number of cells up to the last one that holds something.
size_t extent_of(const CellRow& row);
// Whether each cell could be part of a header.
bool is_row_of_labels(const CellRow& row);
// What two spellings of a column's name have in common.
std::string folded_label(std::string_view label);

// The shape of a table, gathered in one pass: where its title, header and data are likely to be.
class TableSurvey {
 public:
  void add(CellRow& row);

  // The first rows that are not empty. Places count among them.
  const std::vector<CellRow>& top() const { return top_; }
  size_t usual_size() const;
  size_t usual_extent() const;
  // How many columns on the left are empty from that line on.
  size_t margin_from(int64_t line) const;
  // Whether hardly any of the later rows could be a header, as many in a list of words could.
  bool labels_stand_out() const;

  // The first row with a cell of one of these names, or null.
  const CellRow* row_naming(std::span<const std::string> names) const;
  // A title is a row of one cell, or whatever stands above an empty row and a header.
  size_t place_after_title() const;
  // Where the data begin if the row at that place is no header. The rows of one cell above it may
  // also be pairs that lack a side.
  size_t place_of_data(size_t after_title) const;

 private:
  std::span<const CellRow> rows_above_data() const;

  std::vector<CellRow> top_;
  std::set<size_t> after_gap_;  // The places that follow an empty row.
  // How many rows have each.
  std::map<size_t, int64_t> sizes_;
  std::map<size_t, int64_t> extents_;
  std::map<size_t, int64_t> margins_;
};

}  // namespace xtrain
