#pragma once

#include "xtrain/metrics/ngrams.h"
#include "xtrain/metrics/sentence_evaluator.h"

namespace xtrain {

// GLEU, from section 5 of Wu et al. (2016).
class GLEUEvaluator final : public SentenceEvaluator {
 public:
  struct Args {
    int min_length = 1;
    int max_length = 4;
    std::optional<OutputFile> write_sentence_scores{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "GLEUEvaluator", "Matching n-grams over those of the longer line of each pair, from 0 to 1.",
      arg("min_length", &Args::min_length, "The shortest n-grams.").at_least(1),
      arg("max_length", &Args::max_length, "The longest n-grams.")
          .at_least(1)
          .at_most(kMaxNgramOrder),
      arg("write_sentence_scores", &Args::write_sentence_scores, kSentenceScoresHelp));

  explicit GLEUEvaluator(const Args& args);

 private:
  bool needs_spaces() const override { return true; }
  Fraction compare(std::string_view hypothesis, std::string_view reference) const override;

  size_t min_length_;
  size_t max_length_;
};

}  // namespace xtrain
