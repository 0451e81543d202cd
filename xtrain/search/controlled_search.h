#pragma once

#include "xtrain/search/search_strategy.h"

namespace xtrain {

// Searches with any strategy, and sees to the input's control and requirements.
//
// Forcing a term makes a search worse, so the terms are left out of the first one. Of its outputs,
// those that hold their terms anyway are kept, and a source with none is searched again.
SearchResults controlled_search(const SearchStrategy& strategy, const SearchInput& input);

}  // namespace xtrain
