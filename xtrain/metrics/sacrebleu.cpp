#include "xtrain/metrics/sacrebleu.h"

#include <fmt/format.h>

#include "xtrain/metrics/bleu_counts.h"
#include "xtrain/metrics/corpus.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

Score SacreBLEUEvaluator::evaluate(std::span<const std::string> hypotheses,
                                   std::span<const std::vector<std::string>> references) const {
  check_references(hypotheses, references);
  const auto tokenize = [&](const std::string& line) {
    return tokenize_for_bleu(args_.lowercase ? to_lower(line) : line, args_.tokenize);
  };
  BleuCounts counts(4, BleuCounts::Smoothing::exponential);
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    std::vector<std::string> tokenized = references[i];
    for (std::string& line : tokenized) line = tokenize(line);
    counts.add(tokenize(hypotheses[i]), tokenized);
  }

  const double value = 100 * counts.score();
  const std::string settings = fmt::format(
      "eff:no|tok:{}|smooth:exp", names_of(args_.tokenize).at(static_cast<size_t>(args_.tokenize)));
  return {.metric = "sacrebleu",
          .value = value,
          .text = fmt::format("BLEU: {:.2f} {} {}", value, counts.details(),
                              score_signature(references, args_.lowercase, settings))};
}

}  // namespace xtrain
