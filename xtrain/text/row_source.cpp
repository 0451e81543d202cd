#include "xtrain/text/row_source.h"

#include <algorithm>

#include "xtrain/base/error.h"

namespace xtrain {

bool RowSource::put(CellRow& row, const std::string& key, std::string text) {
  constexpr size_t kMostKeys = 1000;
  const size_t column = std::ranges::find(keys_, key) - keys_.begin();
  if (column == kMostKeys) throw InputError("the file has more than {} columns", kMostKeys);
  if (column == keys_.size()) keys_.push_back(key);
  row.cells.resize(std::max(row.cells.size(), column + 1));
  return std::exchange(row.cells[column], std::move(text)).empty();
}

}  // namespace xtrain
