#pragma once

#include "xtrain/annotators/feature_table.h"
#include "xtrain/annotators/token_dictionary.h"

namespace xtrain {

// A stretch of text for a segmenter to read.
struct Passage {
  std::u32string characters;  // Folded, and evenly spaced.
  std::string treebank{};
  // In training, its own tokens. They are taken out of the dictionary, which would otherwise know
  // every token, as it never does in a new text.
  TokenDictionary own_tokens{};
};

// The text in lower case and without `points`.
std::u32string bare_letters(std::u32string_view text, std::u32string_view points);

// Adds a bag for each character, about the boundary after it: the characters and the runs of
// letters around it, and the known tokens that end there, begin there or reach over it.
void add_boundary_features(const Passage& passage, const TokenDictionary& known,
                           std::u32string_view points, FeatureBags& bags);

}  // namespace xtrain
