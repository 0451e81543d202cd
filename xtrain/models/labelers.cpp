#include "xtrain/models/labelers.h"

#include "xtrain/nn/ops.h"

namespace xtrain {

Tensor RowScoringModel::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  const auto [rows, classes] = rows_and_classes(batch, pass);
  return scorer_->loss(transform_->apply(rows), classes.ids);
}

Tensor RowScoringModel::log_probabilities(const Batch& batch, Pass& pass) const {
  const auto [rows, classes] = rows_and_classes(batch, pass);
  return ops::sum_by_sentence(scorer_->target_log_probs(transform_->apply(rows), classes.ids),
                              Packing(classes.offsets));
}

Tokens RowScoringModel::best_ids(const Tensor& rows) const {
  // Neither <s> nor </s> is ever an answer, and labels have no classes for them.
  const Tensor best = scorer_->log_probs(transform_->apply(rows))
                          .narrow(1, trg_reader().reads_labels() ? 0 : kFirstLabel,
                                  trg_reader().vocab_size() - kFirstLabel)
                          .argmax(1)
                          .add(kFirstLabel)
                          .cpu();
  return {best.const_data_ptr<int64_t>(), best.const_data_ptr<int64_t>() + best.numel()};
}

std::pair<Tensor, PackedIds> SeqLabeler::rows_and_classes(const Batch& batch, Pass& pass) const {
  PackedIds classes;
  for (size_t i = 0; i < batch.size(); ++i) {
    Tokens labels(batch.trg[i].begin(), batch.trg[i].end());
    labels.resize(batch.src[i].size(), kEndToken);
    labels.back() = kEndToken;
    classes.add(labels);
  }
  return {encode_aligned(batch.src, batch.sentence_ids, pass).values, classes};
}

std::vector<Tokens> SeqLabeler::label(const PackedIds& sources) const {
  Pass pass = Pass::evaluation();
  const Tokens ids = best_ids(encode_aligned(sources, {}, pass).values);
  std::vector<Tokens> labels;
  labels.reserve(sources.size());
  for (size_t i = 0; i < sources.size(); ++i) {
    labels.emplace_back(ids.begin() + sources.offsets[i], ids.begin() + sources.offsets[i + 1] - 1);
  }
  return labels;
}

Tensor SequenceClassifier::final_states(const PackedIds& sources,
                                        std::span<const uint64_t> sentence_ids, Pass& pass) const {
  const Sequence encoded = encode(sources, sentence_ids, pass);
  if (encoded.finals.empty()) {
    throw InputError("a !SequenceClassifier needs an encoder with a final state");
  }
  return encoded.finals.back().h;
}

std::pair<Tensor, PackedIds> SequenceClassifier::rows_and_classes(const Batch& batch,
                                                                  Pass& pass) const {
  PackedIds classes;
  for (size_t i = 0; i < batch.size(); ++i) {
    const Token id = batch.trg[i][0];
    if (id < kFirstLabel) throw InputError("an empty line is no class");
    classes.add(Tokens{id - (trg_reader().reads_labels() ? kFirstLabel : 0)});
  }
  return {final_states(batch.src, batch.sentence_ids, pass), classes};
}

std::vector<Tokens> SequenceClassifier::label(const PackedIds& sources) const {
  Pass pass = Pass::evaluation();
  std::vector<Tokens> labels;
  for (const Token id : best_ids(final_states(sources, {}, pass))) labels.push_back({id});
  return labels;
}

}  // namespace xtrain
