#pragma once

#include <cstddef>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

// The fewest insertions, deletions and substitutions that turn one line into the other. It takes
// memory in proportion to their lengths, and time to a 64th of their product.
size_t edit_distance(SymbolsView a, SymbolsView b);

}  // namespace xtrain
