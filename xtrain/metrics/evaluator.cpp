#include "xtrain/metrics/evaluator.h"

namespace xtrain {

Measurement Evaluator::measure(std::span<const std::string> sources,
                               std::span<const std::string> hypotheses,
                               std::span<const std::vector<std::string>> references) const {
  const auto score_of = [this](const auto& given, const auto& found, const auto& wanted) {
    return given.empty() ? evaluate(found, wanted) : evaluate_with_sources(given, found, wanted);
  };
  return {.score = score_of(sources, hypotheses, references),
          .sentences = hypotheses.size(),
          .value_of = [=](SentenceSample sample) {
            const Score score = score_of(lines_in(sample, sources), lines_in(sample, hypotheses),
                                         lines_in(sample, references));
            return score.value;
          }};
}

}  // namespace xtrain
