#pragma once

#include <memory>
#include <optional>

#include "xtrain/text/glossary.h"

namespace xtrain {

// Which tokens may be drawn, and how evenly.
struct Sampling {
  double temperature = 1;
  std::optional<int> top_k{};
  std::optional<double> top_p{};

  bool operator==(const Sampling&) const = default;
};

// What a caller asks of a tagger, a parser or a segmenter. docs/treebanks.md describes each part.
struct AnnotationControl {
  bool operator==(const AnnotationControl&) const = default;

  bool keep_given = false;  // Fill in only what the input leaves open.
  bool confidence = false;
  bool token_ranges = false;
  std::optional<std::string> treebank{};  // Whose conventions to follow, in a model of several.
};

// What a caller asks of the outputs. All but `annotation` is for a model that writes token by
// token, and is described in docs/output-control.md. A prefix belongs to one input, and so is part
// of its Text.
struct OutputControl {
  // Throws an InputError for a value out of its range.
  void check() const;
  bool operator==(const OutputControl&) const = default;

  Glossary glossary{};
  // Draws the outputs in this way, whatever the model's own search is.
  std::optional<Sampling> sampling{};
  std::optional<int64_t> seed{};  // Of the draws, in place of the experiment's.
  std::optional<int> no_repeat_ngram_size{};
  bool token_scores = false;
  bool alignments = false;
  AnnotationControl annotation{};
};

}  // namespace xtrain
