#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain {

struct CellRow {
  int64_t line;  // Where it begins; in a workbook, its number.
  std::vector<std::string> cells{};
  // By column: why a cell has no text that can be trusted. It matters only if the column is read.
  std::map<size_t, std::string> faults{};
};

// The rows of a file in one format, as they stand: with any title, header and empty rows.
class RowSource {
 public:
  using Sink = std::function<void(CellRow&)>;

  enum class Layout : uint8_t {
    delimited,  // A row with too few or too many cells is a mistake.
    grid,       // A row ends at its last cell that holds something.
    keyed,      // The format names the columns, and no row is a header.
  };

  virtual ~RowSource() = default;
  virtual Layout layout() const = 0;
  // Reads the file from its start, and holds one row at a time.
  virtual void scan(const Sink& take) = 0;
  // Of a keyed format, once it has been scanned.
  const std::vector<std::string>& keys() const { return keys_; }

 protected:
  // Puts a cell into the column with that key, which is added if it is new. False if the row has
  // one.
  bool put(CellRow& row, const std::string& key, std::string text);

 private:
  std::vector<std::string> keys_;
};

// Tabs, commas, semicolons or bars, with or without quoting.
std::unique_ptr<RowSource> delimited_rows(const Path& file, bool is_csv);
// An object or a list on each line, or one list of them.
std::unique_ptr<RowSource> json_rows(const Path& file);
// A translation memory, with a column for each language.
std::unique_ptr<RowSource> tmx_rows(const Path& file);
// The sheet of that name, or else the only one that is shown and holds a table.
std::unique_ptr<RowSource> workbook_rows(const Path& file, const std::optional<std::string>& sheet);

}  // namespace xtrain
