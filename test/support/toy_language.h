#pragma once

#include "test/support/tables.h"

namespace xtrain::test {

// French-like sentences with their word-by-word Bambara-like translations, in which the last two
// words change places. The first row is the header.
Grid toy_translations(int count, uint64_t seed);

// Lemma, form and features, with vowel harmony as in Turkish. The first row is the header.
Grid toy_inflections(int count, uint64_t seed);

// One column of the rows after the header, with a line for each.
std::string column_text(const Grid& rows, size_t column);

}  // namespace xtrain::test
