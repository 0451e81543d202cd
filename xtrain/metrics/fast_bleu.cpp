#include "xtrain/metrics/fast_bleu.h"

#include <fmt/format.h>

#include "xtrain/metrics/bleu_counts.h"
#include "xtrain/metrics/corpus.h"

namespace xtrain {

Score FastBLEUEvaluator::evaluate(std::span<const std::string> hypotheses,
                                  std::span<const std::vector<std::string>> references) const {
  check_references(hypotheses, references);
  double sum = 0;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    BleuCounts counts(args_.ngram, BleuCounts::Smoothing::none, args_.smooth);
    counts.add(hypotheses[i], references[i]);
    sum += counts.score();
  }
  const double value = hypotheses.empty() ? 0 : sum / hypotheses.size();
  return {.metric = "fast_bleu",
          .value = value,
          .text = fmt::format("Sentence BLEU{}: {:.4f}", args_.ngram, value)};
}

}  // namespace xtrain
