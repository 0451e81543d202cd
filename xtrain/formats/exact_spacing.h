#pragma once

#include <optional>
#include <span>
#include <string_view>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// Notes in MISC how `text`, from which the sentences of CoNLL-U were cut, is spaced wherever that
// is not one space between tokens: SpaceAfter, SpacesAfter, SpacesBefore and SpacesInToken. With
// `first_offset`, the place of the text in its file, each token also gets a TokenRange, in code
// points.
void note_exact_spacing(std::span<Sentence> sentences, std::string_view text,
                        std::optional<size_t> first_offset);

// Takes SpacesAfter, SpacesBefore and SpacesInToken out again.
void normalise_spacing(std::span<Sentence> sentences);

// Whether an attribute in MISC is one of these.
bool is_about_spacing(std::string_view attribute);

}  // namespace xtrain
