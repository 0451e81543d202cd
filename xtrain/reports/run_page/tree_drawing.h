#pragma once

#include "xtrain/formats/sentence.h"
#include "xtrain/reports/page.h"

namespace xtrain {

// For tree.svg: the words and tags of a CoNLL-U sentence, and an arc to each word from its head.
// What differs from `gold`, which is null or has the same words, is marked. Heads that are no tree
// throw a RecordError.
PageData lay_out_tree(const Sentence& sentence, const Sentence* gold);

}  // namespace xtrain
