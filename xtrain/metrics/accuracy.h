#pragma once

#include "xtrain/metrics/sentence_evaluator.h"

namespace xtrain {

class SequenceAccuracyEvaluator final : public SentenceEvaluator {
 public:
  struct Args {
    Options options{};
  };

  static constexpr auto spec = component<Evaluator>(
      "SequenceAccuracyEvaluator", "The share of lines in which every word is right.",
      include(&Args::options, kOptionRows));

  explicit SequenceAccuracyEvaluator(const Args& args);

 private:
  Fraction compare(std::string_view hypothesis, std::string_view reference) const override;
};

}  // namespace xtrain
