#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace xtrain {

// The column of each row in the one-to-one assignment with the greatest sum, by shortest augmenting
// paths in O(size³). It always finishes, and adds the cells that it looked at to `steps`.
std::vector<size_t> best_assignment(std::span<const double> profits /* [size, size] */, size_t size,
                                    size_t& steps);

}  // namespace xtrain
