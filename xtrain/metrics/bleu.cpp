#include "xtrain/metrics/bleu.h"

#include <fmt/format.h>

#include "xtrain/metrics/bleu_counts.h"

namespace xtrain {

Measurement BLEUEvaluator::measure_lines(
    std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  const BleuCounts zero(args_.ngram, BleuCounts::Smoothing::none);
  std::vector counts(hypotheses.size(), zero);
  for (size_t i = 0; i < hypotheses.size(); ++i) counts[i].add(hypotheses[i], references[i]);
  return measure_sum(std::move(counts), zero, [this](const BleuCounts& sum) -> Score {
    const double value = sum.score();
    return {.metric = "bleu",
            .value = value,
            .text = fmt::format("BLEU{}: {:.4f} {}", args_.ngram, value, sum.details())};
  });
}

}  // namespace xtrain
