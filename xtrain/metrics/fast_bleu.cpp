#include "xtrain/metrics/fast_bleu.h"

#include <fmt/format.h>

#include "xtrain/metrics/bleu_counts.h"

namespace xtrain {
namespace {

struct SentenceBleus {
  double sum = 0;
  size_t lines = 0;

  void operator+=(const SentenceBleus& other) {
    sum += other.sum;
    lines += other.lines;
  }
};

}  // namespace

Measurement FastBLEUEvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  std::vector<SentenceBleus> scores;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    BleuCounts counts(args_.ngram, BleuCounts::Smoothing::none, args_.smooth);
    counts.add(hypotheses[i], references[i]);
    scores.push_back({.sum = counts.score(), .lines = 1});
  }
  return measure_sum(std::move(scores), {}, [this](const SentenceBleus& all) -> Score {
    const double value = all.lines > 0 ? all.sum / all.lines : 0;
    return {.metric = "fast_bleu",
            .value = value,
            .text = fmt::format("Sentence BLEU{}: {:.4f}", args_.ngram, value)};
  });
}

}  // namespace xtrain
