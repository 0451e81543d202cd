#pragma once

#include "xtrain/metrics/corpus.h"
#include "xtrain/metrics/evaluator.h"

namespace xtrain {

// A metric of counts that are taken from each line and added up, so that a sample costs only sums.
class SummingEvaluator : public Evaluator {
 public:
  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const final {
    return measure({}, hypotheses, references).score;
  }

  Measurement measure(std::span<const std::string> /*sources*/,
                      std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references) const final {
    check_references(hypotheses, references);
    return measure_lines(hypotheses, references);
  }

 private:
  // Ends in measure_sum().
  virtual Measurement measure_lines(std::span<const std::string> hypotheses,
                                    std::span<const std::vector<std::string>> references) const = 0;
};

}  // namespace xtrain
