#pragma once

#include <string_view>

// What the cells of a header look like.

namespace xtrain {

// A few words of four letters or more in all, with no punctuation that a sentence or a bundle of
// features has.
bool could_be_column_label(std::string_view cell);

// Made only of the names and codes of languages, and of words such as "source", "lemma" and "id".
bool is_known_column_label(std::string_view cell);

}  // namespace xtrain
