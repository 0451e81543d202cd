#pragma once

#include <cstddef>

#include "xtrain/metrics/symbols.h"

namespace xtrain {

// The edits of TER (Snover et al., 2006): insertions, deletions, substitutions and moves of whole
// phrases, at 1 each. The search is greedy. Its limits and its ways of breaking ties are those of
// sacreBLEU, since they show in scores.
size_t count_ter_edits(SymbolsView hypothesis, SymbolsView reference);

}  // namespace xtrain
