#pragma once

#include <vector>
#include "xtrain/metrics/flat_treebank.h"

namespace xtrain {

constexpr int64_t kUnaligned = -3;

// For each word of the output, the index of the same word in the reference, or kUnaligned. Words
// are the same if they cover the same text; those in and around multiword tokens are paired by
// their forms (Zeman et al., 2018). Throws an InputError if the two texts differ.
std::vector<int64_t> align_treebanks(const FlatTreebank& output, const FlatTreebank& reference);

}  // namespace xtrain
