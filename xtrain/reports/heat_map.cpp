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

// An estimate, since the viewer picks the font.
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
  const size_t width = columns.size() * kCell;
  const size_t height = rows.size() * kCell;

  // Column labels lean to the right at 60 degrees, and so reach half their length past the grid.
  std::string svg = fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}")svg"
      R"svg( font-family="monospace" font-size="13">
<rect width="{0}" height="{1}" fill="white"/>
<rect x="{2}" y="{3}" width="{4}" height="{5}" fill="#f4f7fb" stroke="#c5ccd8"/>
)svg",
      left + width + (top / 2), top + height + kLabelGap, left, top, width, height);
  for (size_t column = 0; column < columns.size(); ++column) {
    svg += fmt::format("<text transform=\"translate({} {}) rotate(-60)\">{}</text>\n",
                       left + (column * kCell) + (kCell / 2), top - (kLabelGap / 2),
                       escape_markup(columns[column]));
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    const size_t y = top + (row * kCell);
    svg += fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{}</text>\n", left - kLabelGap,
                       y + (2 * kCell / 3), escape_markup(rows[row]));
    for (size_t column = 0; column < weights[row].size(); ++column) {
      if (const float weight = weights[row][column]; weight >= kFaintest) {
        svg += fmt::format(
            "<rect x=\"{0}\" y=\"{1}\" width=\"{2}\" height=\"{2}\" fill=\"#123f8c\" "
            "fill-opacity=\"{3:.2f}\"><title>{4}, {5}: {3:.2f}</title></rect>\n",
            left + (column * kCell), y, kCell, weight, escape_markup(rows[row]),
            escape_markup(columns[column]));
      }
    }
  }
  return svg + "</svg>\n";
}

}  // namespace xtrain
