#pragma once

#include <cstdint>
#include <vector>
#include "xtrain/kernels/rows.h"

namespace xtrain {

// Both find the best dependency tree with exactly one root. `scores[d][h]` is that of word d having
// the head h; words count from 1, and 0 is the root. They return the head of each word.

// Chu, Liu and Edmonds's algorithm, in Tarjan's form for dense graphs: O(words²).
std::vector<int32_t> best_spanning_tree(kernels::ConstRows scores, int32_t words);
// Eisner's (1996), for trees without crossing arcs: O(words³).
std::vector<int32_t> best_projective_tree(kernels::ConstRows scores, int32_t words);

}  // namespace xtrain
