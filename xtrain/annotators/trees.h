#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>
#include "xtrain/kernels/rows.h"

namespace xtrain {

// Both find the best dependency tree with exactly one root. `scores[d][h]` is that of word d having
// the head h; words count from 1, and 0 is the root. They return the head of each word.

// Chu, Liu and Edmonds's algorithm, in Tarjan's form for dense graphs: O(words²).
std::vector<int32_t> best_spanning_tree(kernels::ConstRows scores, int32_t words);
// Eisner's (1996), for trees without crossing arcs: O(words³).
std::vector<int32_t> best_projective_tree(kernels::ConstRows scores, int32_t words);

enum class TreeDecoder : uint8_t { mst, eisner };
constexpr auto names_of(TreeDecoder /*unused*/) { return std::array{"mst", "eisner"}; }

// What may be given in place of a word's head.
constexpr int32_t kAnyHead = -1;
constexpr int32_t kAnyHeadButRoot = -2;

// The best tree with the given heads, which must form no cycle and have one root at most. If no
// projective tree has them, it is the best of all trees. `scores` is changed.
std::vector<int32_t> best_tree_with(std::span<const int32_t> given, kernels::Rows scores,
                                    TreeDecoder decoder);

}  // namespace xtrain
