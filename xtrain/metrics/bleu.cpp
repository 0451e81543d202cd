#include "xtrain/metrics/bleu.h"

#include <fmt/format.h>

#include "xtrain/metrics/bleu_counts.h"
#include "xtrain/metrics/corpus.h"

namespace xtrain {

Score BLEUEvaluator::evaluate(std::span<const std::string> hypotheses,
                              std::span<const std::vector<std::string>> references) const {
  check_references(hypotheses, references);
  BleuCounts counts(args_.ngram, BleuCounts::Smoothing::none);
  for (size_t i = 0; i < hypotheses.size(); ++i) counts.add(hypotheses[i], references[i]);
  const double value = counts.score();
  return {.metric = "bleu",
          .value = value,
          .text = fmt::format("BLEU{}: {:.4f} {}", args_.ngram, value, counts.details())};
}

}  // namespace xtrain
