#pragma once

#include "xtrain/metrics/corpus.h"
#include "xtrain/metrics/evaluator.h"

namespace xtrain {

// A metric of counts that are taken from each line and added up, so that scoring a bootstrap sample
// costs only sums. It gets the lines in NFC, so that canonically equivalent text is equal.
class SummingEvaluator : public Evaluator {
 public:
  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const final {
    return measure({}, hypotheses, references).score;
  }

  Measurement measure(std::span<const std::string> sources, std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references) const final;

 private:
  // Whether the metric splits words at spaces. If so, and the references are in an unspaced script,
  // it gets all lines with spaces between the letters of such scripts.
  virtual bool needs_spaces() const { return false; }

  // Counts each line. An implementation returns the result of measure_sum().
  virtual Measurement measure_lines(std::span<const std::string> hypotheses,
                                    std::span<const std::vector<std::string>> references) const = 0;
};

}  // namespace xtrain
