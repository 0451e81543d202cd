#pragma once

#include <span>
#include <string>

#include "xtrain/formats/sentence.h"

namespace xtrain {

// A sentence of CoNLL-U with these words and its comments. Throws an InputError for a word that is
// blank or holds a tab or a line break.
Sentence conllu_from_words(std::span<const std::string> words, int64_t id);

// The lines of any sentence as CoNLL-U, and a blank one. Columns that CoNLL-U lacks go into MISC.
std::string conllu_text(const Sentence& sentence);

}  // namespace xtrain
