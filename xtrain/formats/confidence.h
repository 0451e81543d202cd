#pragma once

#include <span>
#include "xtrain/formats/sentence.h"

// How sure a model is of its annotation, as it stands in a sentence.

namespace xtrain {

// Gives each word `Confidence=` in MISC or, in a table without MISC, a column `confidence`. Their
// mean goes into the comment `# confidence`.
void note_confidences(Sentence& sentence, std::span<const double> confidences);

// What note_confidences() wrote, if anything.
std::optional<double> confidence_of(const Sentence& sentence);
std::optional<double> confidence_of(const Sentence& sentence, size_t word);

// A stable sort. Sentences without a confidence come last.
void sort_least_certain_first(std::span<Sentence> sentences);

}  // namespace xtrain
