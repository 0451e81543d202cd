#pragma once

#include <ATen/core/Tensor.h>
#include <functional>
#include <map>
#include <span>
#include "xtrain/formats/sentence.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

// One pass of a model over a batch of sentences, none of them empty. A sentence has a row for its
// root, and then one for each word.
class SentenceBatch {
 public:
  SentenceBatch(std::span<Sentence> sentences, std::span<const uint64_t> sentence_ids, Pass& pass);

  std::span<Sentence> sentences() const { return sentences_; }
  Pass& pass() const { return pass_; }
  const Packing& rows() const { return rows_; }
  // Without the roots.
  const Packing& words() const { return words_; }
  // For rows of another kind, such as a parser's states.
  Packing packing(std::vector<int64_t> offsets) const { return Packing(std::move(offsets), ids_); }

  // [rows, dim] -> [words, dim]
  Tensor without_roots(const Tensor& x) const;
  void for_each_word(const std::function<void(Sentence& sentence, size_t word)>& use) const;

  // What `compute` gives, the first time that `part` asks. This is how an encoder that several
  // heads read runs once.
  Tensor once(const void* part, const std::function<Tensor()>& compute);

 private:
  std::span<Sentence> sentences_;
  std::span<const uint64_t> ids_;
  Pass& pass_;
  Packing rows_;
  Packing words_;
  std::map<const void*, Tensor> computed_;
};

}  // namespace xtrain
