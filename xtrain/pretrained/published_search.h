#pragma once

#include <string>

#include "xtrain/pretrained/generation_config.h"
#include "xtrain/search/decoding.h"

namespace xtrain {

// A published model's generation settings, in the terms of our search. It logs what it follows, and
// what not.
SearchSettings published_search(const GenerationConfig& config, const std::string& source);

}  // namespace xtrain
