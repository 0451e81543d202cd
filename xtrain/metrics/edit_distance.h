#pragma once

#include <cstddef>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

// The fewest insertions, deletions and substitutions that turn one line into the other. It takes
// memory in proportion to the shorter line.
size_t edit_distance(SymbolsView a, SymbolsView b);

}  // namespace xtrain
