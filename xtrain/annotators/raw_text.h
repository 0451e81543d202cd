#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/data/inputs.h"

namespace xtrain {

// Turns the raw text of one file, or of one caller, into sentences in the model's format.
class RawText {
 public:
  struct Options {
    bool is_as_typed;  // Or else it was put together from tokens, and its spacing is not noted.
    bool inputs_are_separate;  // Or else sentences and characters are counted through all inputs.
    bool token_ranges;
    std::string treebank;
  };

  RawText(const Annotator& model, Options options) : model_(model), options_(std::move(options)) {}

  // The sentences of each input that is a Text, and none for the others.
  std::vector<Sentences> segment(const Inputs& inputs);

 private:
  Sentence in_readers_format(const Sentence& sentence) const;

  const Annotator& model_;
  Options options_;
  size_t sentences_ = 0;
  size_t characters_ = 0;
};

}  // namespace xtrain
