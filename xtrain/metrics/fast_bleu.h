#pragma once

#include "xtrain/metrics/evaluator.h"
#include "xtrain/metrics/ngrams.h"

namespace xtrain {

class FastBLEUEvaluator final : public Evaluator {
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

  Score evaluate(std::span<const std::string> hypotheses,
                 std::span<const std::vector<std::string>> references) const override;

 private:
  Args args_;
};

}  // namespace xtrain
