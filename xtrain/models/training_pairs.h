#pragma once

#include "xtrain/config/context.h"

namespace xtrain {

struct TextPairs {
  std::vector<std::string> sources;  // Each after its corpus's tag.
  std::vector<std::string> targets;
};

// The first `limit` training pairs of the model that is being built, which has kLearnsFromPairs.
// Throws an InputError if it is new and has none.
TextPairs training_pairs(const Context& context, size_t limit);

}  // namespace xtrain
