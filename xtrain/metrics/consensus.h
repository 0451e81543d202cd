#pragma once

#include <span>
#include <string>
#include <vector>

namespace xtrain {

// Each line's chrF, from 0 to 1, against a reference with the mean n-gram counts of all the lines
// (Vamvas and Sennrich, 2024). Unlike comparing every two, it takes linear time.
std::vector<double> chrf_against_all(std::span<const std::string> lines);

}  // namespace xtrain
