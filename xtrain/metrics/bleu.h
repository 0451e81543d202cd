#pragma once

#include "xtrain/metrics/ngrams.h"
#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

class BLEUEvaluator final : public SummingEvaluator {
 public:
  struct Args {
    int ngram = 4;
  };

  static constexpr auto spec = component<Evaluator>(
      "BLEUEvaluator", "Corpus BLEU of the words between spaces, from 0 to 1: cased, unsmoothed.",
      arg("ngram", &Args::ngram, "The longest n-grams.").at_least(1).at_most(kMaxNgramOrder));

  explicit BLEUEvaluator(const Args& args) : args_(args) {}

 private:
  bool needs_spaces() const override { return true; }
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  Args args_;
};

}  // namespace xtrain
