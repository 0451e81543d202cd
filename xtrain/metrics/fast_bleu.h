#pragma once

#include "xtrain/metrics/ngrams.h"
#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

class FastBLEUEvaluator final : public SummingEvaluator {
 public:
  struct Args {
    int ngram = 4;
    double smooth = 1;
  };

  static constexpr auto spec = component<Evaluator>(
      "FastBLEUEvaluator",
      "Smoothed sentence BLEU from 0 to 1, meant for losses. A corpus gets the mean of its lines.",
      arg("ngram", &Args::ngram, "The longest n-grams.").at_least(1).at_most(kMaxNgramOrder),
      arg("smooth", &Args::smooth, "Added to the matches and the total of each order above 1.")
          .at_least(0));

  explicit FastBLEUEvaluator(const Args& args) : args_(args) {}

 private:
  bool needs_spaces() const override { return true; }
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  Args args_;
};

}  // namespace xtrain
