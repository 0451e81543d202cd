#include "xtrain/text/table_column.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include "xtrain/base/error.h"
#include "xtrain/base/unnamed_file.h"
#include "xtrain/text/table.h"

namespace xtrain {

File open_text(const Path& name) {
  if (!columns_named_in(name)) return open_input(name);
  const Table table(name);
  if (table.chosen().empty()) throw InputError("{}: name a column after the #", name.string());
  File lines = unnamed_file(name);
  std::string block;
  table.for_each_row(table.chosen(), [&](std::span<const std::string> cells) {
    constexpr size_t kBlockSize = size_t{1} << 16;
    fmt::format_to(std::back_inserter(block), "{}\n", fmt::join(cells, "\t"));
    if (block.size() >= kBlockSize) lines.write(std::exchange(block, {}));
  });
  lines.write(block);
  lseek(lines.descriptor(), 0, SEEK_SET);
  return lines;
}

}  // namespace xtrain
