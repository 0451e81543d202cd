#pragma once

#include <string>

#include "xtrain/pretrained/generation_config.h"
#include "xtrain/search/decoding.h"
#include "xtrain/search/inference.h"

namespace xtrain {

// A published model's generation settings, in the terms of our search. It logs what it follows, and
// what not.
SearchSettings published_search(const GenerationConfig& config, const std::string& source);

// The other way: `config`, overridden by what an inference says, as far as Python can say it.
GenerationConfig as_searched(GenerationConfig config, const Child<Inference>& inference);

}  // namespace xtrain
