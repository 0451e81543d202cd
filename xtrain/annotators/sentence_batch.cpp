#include "xtrain/annotators/sentence_batch.h"

#include "xtrain/nn/ops.h"

namespace xtrain {
namespace {

std::vector<int64_t> offsets_of(std::span<const Sentence> sentences, int64_t extra_rows) {
  std::vector<int64_t> offsets{0};
  for (const Sentence& sentence : sentences) {
    offsets.push_back(offsets.back() + std::ssize(sentence) + extra_rows);
  }
  return offsets;
}

}  // namespace

SentenceBatch::SentenceBatch(std::span<Sentence> sentences, std::span<const uint64_t> sentence_ids,
                             Pass& pass, AnnotationControl control)
    : sentences_(sentences),
      ids_(sentence_ids),
      pass_(pass),
      control_(std::move(control)),
      rows_(packing(offsets_of(sentences, 1))),
      words_(packing(offsets_of(sentences, 0))) {}

Tensor SentenceBatch::without_roots(const Tensor& x) const {
  std::vector<int32_t> kept;
  for (int32_t row = 0; row < rows_.rows(); ++row) {
    if (rows_.positions()[row] > 0) kept.push_back(row);
  }
  return ops::gather_rows(x, kept);
}

void SentenceBatch::for_each_word(const std::function<void(Sentence&, size_t)>& use) const {
  for (Sentence& sentence : sentences_) {
    for (size_t word = 0; word < sentence.size(); ++word) use(sentence, word);
  }
}

Tensor SentenceBatch::once(const void* part, const std::function<Tensor()>& compute) {
  Tensor& known = computed_[part];
  if (!known.defined()) known = compute();
  return known;
}

}  // namespace xtrain
