#pragma once

#include "xtrain/metrics/bleu_tokenizer.h"
#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

class SacreBLEUEvaluator final : public SummingEvaluator {
 public:
  struct Args {
    BleuTokenizer tokenize = BleuTokenizer::v13a;
    bool lowercase = false;
  };

  static constexpr auto spec = component<Evaluator>(
      "SacreBLEUEvaluator", "Corpus BLEU of detokenised text as sacreBLEU gives it, from 0 to 100.",
      arg("tokenize", &Args::tokenize, "How to find words: zh for Chinese, char for Japanese."),
      arg("lowercase", &Args::lowercase, "Ignore case."));

  explicit SacreBLEUEvaluator(const Args& args) : args_(args) {}

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  Args args_;
};

}  // namespace xtrain
