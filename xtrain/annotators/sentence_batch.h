#pragma once

#include <ATen/core/Tensor.h>
#include <functional>
#include <map>
#include <span>
#include "xtrain/formats/sentence.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"
#include "xtrain/search/output_control.h"

namespace xtrain {

using TreebankNames = std::set<std::string, std::less<>>;

// The name in a sentence's comment `# treebank = NAME`; empty for the main treebank.
inline std::string_view treebank_of(const Sentence& sentence) {
  return sentence.comment("treebank").value_or("");
}

// A batch of non-empty sentences during one forward pass of an annotator. It gives the sentences,
// the Pass and the layout of packed rows: each sentence has a row for its root, then one for each
// word. It also caches each encoder's output, so that heads which share an encoder run it once.
class SentenceBatch {
 public:
  SentenceBatch(std::span<Sentence> sentences, std::span<const uint64_t> sentence_ids, Pass& pass,
                AnnotationControl control = {});

  std::span<Sentence> sentences() const { return sentences_; }
  Pass& pass() const { return pass_; }
  const AnnotationControl& control() const { return control_; }
  // Whether a field holds annotation that a prediction must keep.
  bool is_given(const Sentence& sentence, size_t word, std::string_view column) const {
    return control_.keep_given && sentence.get(word, column) != kNoValue;
  }
  const Packing& rows() const { return rows_; }
  // The layout of the words alone, without the roots.
  const Packing& words() const { return words_; }
  // A layout for other rows of the same sentences, such as a parser's states.
  Packing packing(std::vector<int64_t> offsets) const { return Packing(std::move(offsets), ids_); }

  // [rows, dim] -> [words, dim]
  Tensor without_roots(const Tensor& x) const;
  void for_each_word(const std::function<void(Sentence& sentence, size_t word)>& use) const;

  // Runs `compute` the first time that `part` asks, and returns the cached result after that.
  Tensor once(const void* part, const std::function<Tensor()>& compute);
  // For each word, the log-probability of what `step` chose; 0 until the step says otherwise, which
  // it need only do if the control asks for confidences.
  std::vector<double>& log_probs_of(const void* step) {
    return log_probs_.try_emplace(step, words_.rows()).first->second;
  }

 private:
  std::span<Sentence> sentences_;
  std::span<const uint64_t> ids_;
  Pass& pass_;
  AnnotationControl control_;
  Packing rows_;
  Packing words_;
  std::map<const void*, Tensor> computed_;
  std::map<const void*, std::vector<double>> log_probs_;
};

}  // namespace xtrain
