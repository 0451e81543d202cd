#pragma once

#include <span>
#include <string>
#include <vector>

namespace xtrain {

// Draws a heat map as SVG. `weights` is [row][column], from 0 to 1. Labels that are not one for
// each row or column are replaced by numbers.
std::string draw_heat_map(std::span<const std::vector<float>> weights,
                          std::span<const std::string> row_labels,
                          std::span<const std::string> column_labels);

}  // namespace xtrain
