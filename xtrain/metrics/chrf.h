#pragma once

#include "xtrain/metrics/ngrams.h"
#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

// chrF (Popović, 2015) and chrF++ (Popović, 2017).
class ChrFEvaluator final : public SummingEvaluator {
 public:
  struct Args {
    int char_order = 6;
    int word_order = 0;
    double beta = 2;
    bool lowercase = false;
    bool whitespace = false;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "ChrFEvaluator", "F-score of character n-grams as sacreBLEU gives it, from 0 to 100.",
      arg("char_order", &Args::char_order, "The longest character n-grams.")
          .at_least(0)
          .at_most(kMaxNgramOrder),
      arg("word_order", &Args::word_order, "The longest word n-grams; 2 gives chrF++.")
          .at_least(0)
          .at_most(kMaxNgramOrder),
      arg("beta", &Args::beta, "How many times more recall counts than precision.")
          .at_least(0)
          .at_most(100),
      arg("lowercase", &Args::lowercase, "Ignore case."),
      arg("whitespace", &Args::whitespace, "Keep white space in character n-grams."));

  explicit ChrFEvaluator(const Args& args) : args_(args) {}

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  Args args_;
};

}  // namespace xtrain
