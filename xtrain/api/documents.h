#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/search/result.h"

namespace xtrain {

// A sentence of a document, with its translation.
struct Segment {
  size_t begin;  // Bytes of the source.
  size_t end;
  std::string text;
  std::optional<double> score;
};

// A result as the front ends give it out. Only a document has segments.
struct Answer {
  Result result;
  std::optional<std::vector<Segment>> segments{};
};

// Predictor::predict, or something that leads to it.
using PredictValues = std::function<std::vector<Result>(std::span<const Value>)>;

// Translates each Text sentence by sentence. Line breaks, tabs, indents and the marks of lists stay
// where they are. A sentence that is too long for the model is translated in parts. The score is
// the sum of the sentences', and candidate k joins their k-th best. A prefix is for the first
// sentence.
std::vector<Answer> translate_documents(std::span<const Value> documents,
                                        const PredictValues& predict);

// The results of `predict`, each without segments.
std::vector<Answer> as_answers(std::vector<Result> results);

}  // namespace xtrain
