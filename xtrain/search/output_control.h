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

// What a caller asks of the outputs of a model that writes token by token. docs/output-control.md
// describes each part. A prefix belongs to one input, and so is part of its Text.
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
};

}  // namespace xtrain
