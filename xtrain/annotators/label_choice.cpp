#include "xtrain/annotators/label_choice.h"

#include <algorithm>
#include "xtrain/annotators/viterbi.h"
#include "xtrain/kernels/vocabulary_rows.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/text/records.h"

namespace xtrain {
namespace {

// Forbids the top-scoring lemma rules, one by one, until the best rule fits the form.
void rule_out_misfits(std::span<float> scores, const LabelColumn& rules, std::string_view form) {
  while (true) {
    float score = 0;
    int64_t best = 0;
    kernels::top_k(scores.data(), scores.size(), 1, &score, &best);
    if (!(score > kForbidden) || rules.value_of(static_cast<Token>(best), form)) return;
    scores[best] = kForbidden;
  }
}

void rule_out_labels(const LabelColumn& column, kernels::Rows scores, const SentenceBatch& batch) {
  size_t row = 0;
  batch.for_each_word([&](const Sentence& sentence, size_t word) {
    const std::span own(scores[row++], column.labels().size());
    if (column.is_lemma()) return rule_out_misfits(own, column, sentence.get(word, "form"));
    if (!batch.is_given(sentence, word, column.name())) return;
    const Token given = column.labels().id(sentence.get(word, column.name()));
    if (given == kUnknownLabel) return;
    std::ranges::fill(own, kForbidden);
    own[given] = 0;
  });
}

LabelChoice choose_by_crf(const LabelColumn& column, kernels::ConstRows scores,
                          const Tensor& transitions, const SentenceBatch& batch) {
  const Packing& words = batch.words();
  const Tensor allowed = to_host(transitions.detach()).clone();
  SpanConstraint(column.scheme(), column.labels().labels()).forbid(ops::write_rows(allowed));
  LabelChoice chosen{Tokens(words.rows()), std::vector<double>(words.rows())};
  for_each_job(words.sentences(), [&](int64_t i) {
    const kernels::ConstRows own = scores.from(words.offset(i));
    const Token labels = column.labels().size();
    const Tokens path = best_labels(own, words.length(i), ops::read_rows(allowed), labels);
    std::ranges::copy(path, chosen.labels.begin() + words.offset(i));
    if (!batch.control().confidence) return;
    std::ranges::copy(marginal_log_probs(own, path, ops::read_rows(allowed), labels),
                      chosen.log_probs.begin() + words.offset(i));
  });
  return chosen;
}

Tokens choose_without_crf(const LabelColumn& column, const Tensor& scores, const Packing& words) {
  if (column.scheme() == SpanScheme::free) {
    const Tensor best = ops::top_k(scores, 1).columns.clamp(0, scores.size(1) - 1);
    return {best.const_data_ptr<int64_t>(), best.const_data_ptr<int64_t>() + best.numel()};
  }
  const SpanConstraint constraint(column.scheme(), column.labels().labels());
  Tokens labels(words.rows());
  for_each_job(words.sentences(), [&](int64_t i) {
    std::ranges::copy(
        constraint.best_labels(ops::read_rows(scores).from(words.offset(i)), words.length(i)),
        labels.begin() + words.offset(i));
  });
  return labels;
}

}  // namespace

LabelChoice choose_labels(const LabelColumn& column, const Tensor& scores,
                          const Tensor& transitions, const SentenceBatch& batch) {
  rule_out_labels(column, ops::write_rows(scores), batch);
  if (transitions.defined())
    return choose_by_crf(column, ops::read_rows(scores), transitions, batch);
  LabelChoice chosen{choose_without_crf(column, scores, batch.words()),
                     std::vector<double>(scores.size(0))};
  if (!batch.control().confidence) return chosen;
  const Tensor log_probs = scores.to(at::kDouble).log_softmax(1);
  for (int64_t row = 0; row < scores.size(0); ++row)
    chosen.log_probs[row] =
        log_probs.const_data_ptr<double>()[(row * scores.size(1)) + chosen.labels[row]];
  return chosen;
}

void write_best_labels(const LabelColumn& column, const Tensor& scores, const Tensor& transitions,
                       const void* step, SentenceBatch& batch) {
  const LabelChoice chosen = choose_labels(column, scores, transitions, batch);
  std::vector<double>& log_probs = batch.log_probs_of(step);
  size_t next = 0;
  batch.for_each_word([&](Sentence& sentence, size_t word) {
    const size_t row = next++;
    if (batch.is_given(sentence, word, column.name())) return;
    const std::string form(sentence.get(word, "form"));
    sentence.set(word, column.name(),
                 column.value_of(chosen.labels[row], form).value_or(is_blank(form) ? "_" : form));
    log_probs[row] += chosen.log_probs[row];
  });
}

}  // namespace xtrain
