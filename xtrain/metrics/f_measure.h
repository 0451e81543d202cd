#pragma once

#include "xtrain/metrics/sentence_evaluator.h"

namespace xtrain {

class FMeasureEvaluator final : public SentenceEvaluator {
 public:
  struct Args {
    std::string pos_token = "1";
    std::optional<OutputFile> write_sentence_scores{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "FMeasureEvaluator", "F1 of one class, for files that have one label on each line.",
      arg("pos_token", &Args::pos_token, "The positive label; all others are negative."),
      arg("write_sentence_scores", &Args::write_sentence_scores, kSentenceScoresHelp));

  explicit FMeasureEvaluator(const Args& args);

 private:
  Fraction compare(std::string_view hypothesis, std::string_view reference) const override;

  std::string positive_;
};

}  // namespace xtrain
