#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// Whether the name stands for an attribute in MISC.
bool is_attribute(const Sentence::Columns& columns, std::string_view name);

// Removes every column and attribute that `is_gone` names from words, multiword tokens and empty
// nodes.
void erase_annotation(Sentence& sentence, const std::function<bool(std::string_view)>& is_gone);

}  // namespace xtrain
