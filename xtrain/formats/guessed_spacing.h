#pragma once

#include <span>
#include "xtrain/formats/conllu.h"

namespace xtrain {

// Spaces the tokens of a sentence as people would have typed them, for a file that does not say:
// punctuation clings to its word, and scripts such as Chinese and Thai have no spaces.
void guess_spacing(std::span<SurfaceToken> tokens);

}  // namespace xtrain
