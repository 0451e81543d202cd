#include "xtrain/reports/heat_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "xtrain/reports/page.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// In pixels.
constexpr size_t kCell = 24;
constexpr size_t kLabelGap = 8;
constexpr size_t kLetterWidth = 8;

// Fainter cells cannot be seen, and in a long sentence they are most of the file.
constexpr float kFaintest = 0.005F;

std::vector<std::string> axis_labels(std::span<const std::string> labels, size_t count) {
  if (labels.size() == count) return {labels.begin(), labels.end()};
  std::vector<std::string> numbers;
  for (size_t number = 1; number <= count; ++number) numbers.push_back(std::to_string(number));
  return numbers;
}

// The width of the widest label. It is an estimate, since the viewer picks the font.
size_t room_for(std::span<const std::string> labels) {
  constexpr char32_t kFirstWide = 0x2E80;  // Where the CJK blocks begin.
  size_t widest = 0;
  for (const std::string& label : labels) {
    size_t width = 0;
    for (const char32_t character : to_characters(label)) width += character < kFirstWide ? 1 : 2;
    widest = std::max(widest, width);
  }
  return (widest * kLetterWidth) + (2 * kLabelGap);
}

}  // namespace

std::string draw_heat_map(std::span<const std::vector<float>> weights,
                          std::span<const std::string> row_labels,
                          std::span<const std::string> column_labels) {
  size_t positions = 0;
  for (const std::vector<float>& row : weights) positions = std::max(positions, row.size());
  const std::vector<std::string> rows = axis_labels(row_labels, weights.size());
  const std::vector<std::string> columns = axis_labels(column_labels, positions);
  const size_t left = room_for(rows);
  const size_t top = room_for(columns);

  // Column labels lean to the right at 60 degrees, and so reach half their length past the grid.
  PageData map{{"width", left + (columns.size() * kCell) + (top / 2)},
               {"height", top + (rows.size() * kCell) + kLabelGap},
               {"left", left},
               {"top", top},
               {"side", kCell},
               {"columns", PageData::array()},
               {"rows", PageData::array()}};
  for (size_t column = 0; column < columns.size(); ++column) {
    map["columns"].push_back({{"label", columns[column]},
                              {"x", left + (column * kCell) + (kCell / 2)},
                              {"y", top - (kLabelGap / 2)}});
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    PageData cells = PageData::array();
    for (size_t column = 0; column < weights[row].size(); ++column) {
      if (const float weight = weights[row][column]; weight >= kFaintest) {
        cells.push_back({{"x", left + (column * kCell)},
                         {"column", columns[column]},
                         {"weight", fmt::format("{:.2f}", weight)}});
      }
    }
    map["rows"].push_back({{"label", rows[row]},
                           {"x", left - kLabelGap},
                           {"y", top + (row * kCell) + (2 * kCell / 3)},
                           {"top", top + (row * kCell)},
                           {"cells", std::move(cells)}});
  }
  return render_template("heat_map.svg", std::move(map));
}

}  // namespace xtrain
