#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// Whether the name stands for an attribute in MISC.
bool is_attribute(const Sentence::Columns& columns, std::string_view name);

// For each word, whether it is annotated in this column. "_" says that it is not, but for the lemma
// of the word "_", the features of a word that is otherwise tagged, and an attribute in MISC, which
// a word may simply lack.
std::vector<bool> annotated_words(const Sentence& sentence, std::string_view column);

// Removes every column and attribute that `is_gone` names from words, multiword tokens and empty
// nodes.
void erase_annotation(Sentence& sentence, const std::function<bool(std::string_view)>& is_gone);

}  // namespace xtrain
