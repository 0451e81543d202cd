#pragma once

#include <string>

#include "xtrain/formats/sentence.h"

namespace xtrain {

// An SVG of a CoNLL-U sentence: words, tags, and an arc to each word from its head. What differs
// from `gold`, which is null or has the same words, is marked. Heads that are no tree throw a
// RecordError.
std::string draw_tree(const Sentence& sentence, const Sentence* gold);

}  // namespace xtrain
