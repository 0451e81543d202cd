#pragma once

#include <cstddef>
#include <vector>
#include "xtrain/kernels/rows.h"

// Sets of spans in which no two cross, such as the phrases of a tree or nested entities.
// `scores[i][j]` is that of the span of the words i to j, both included, and a set's score is the
// sum of its spans'. Both functions take time that is cubic in the number of words.

namespace xtrain {

// The log of the sum of e^score over all such sets, by the inside algorithm. The outside algorithm
// then writes the probability of each span to `marginals`.
double log_sum_of_nestings(kernels::ConstRows scores, size_t words, kernels::Rows marginals);

// The best set, by CKY, as [begin, end) in preorder.
std::vector<std::pair<size_t, size_t>> best_nesting(kernels::ConstRows scores, size_t words);

}  // namespace xtrain
