#pragma once

#include "xtrain/config/context.h"
#include "xtrain/lexicon/shortlist.h"
#include "xtrain/models/model.h"

namespace xtrain {

// Like kLearnsFromPairs, but the corpora that are made up count too.
constexpr Trait kLearnsFromAllPairs{"learns from all pairs"};

struct TextPairs {
  std::vector<std::string> sources;  // Each after its corpus's tag.
  std::vector<std::string> targets;
};

// The first `limit` training pairs of the model that is being built, which has kLearnsFromPairs.
// Throws an InputError if it is new and has none.
TextPairs training_pairs(const Context& context, size_t limit);

// The ids, without </s>, of a sample of them that is small enough to align in seconds. Long pairs
// come in pieces.
std::vector<Shortlist::Pair> encoded_training_pairs(const Model& model, const Context& context);

}  // namespace xtrain
