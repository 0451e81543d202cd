#pragma once

#include "xtrain/annotators/label_column.h"
#include "xtrain/annotators/sentence_batch.h"

namespace xtrain {

// For each word of a batch.
struct LabelChoice {
  Tokens labels;
  std::vector<double> log_probs;  // 0 unless the batch's control asks for confidences.
};

// The best labels that obey the column's span scheme and agree with those that are given. `scores`
// is [words, labels] on the host, and is changed. `transitions` is undefined without a CRF.
LabelChoice choose_labels(const LabelColumn& column, const Tensor& scores,
                          const Tensor& transitions, const SentenceBatch& batch);

// Writes those labels into the sentences, and their log-probabilities into the batch's for `step`.
void write_best_labels(const LabelColumn& column, const Tensor& scores, const Tensor& transitions,
                       const void* step, SentenceBatch& batch);

}  // namespace xtrain
