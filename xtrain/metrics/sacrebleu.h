#pragma once

#include <functional>
#include <optional>

#include "xtrain/metrics/bleu_tokenizer.h"
#include "xtrain/metrics/summing_evaluator.h"

namespace xtrain {

// sacreBLEU's BLEU, of lines that `tokenize` has put spaces in. The signature calls it `tokenizer`.
struct SacreBleu {
  Measurement measure(std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references) const;

  std::string metric;
  std::string title;
  std::string tokenizer;
  bool lowercase;
  std::function<std::string(const std::string&)> tokenize;
};

class SacreBLEUEvaluator final : public SummingEvaluator {
 public:
  struct Args {
    std::optional<BleuTokenizer> tokenize{};
    bool lowercase = false;
  };

  static constexpr auto spec = component<Evaluator>(
      "SacreBLEUEvaluator", "Corpus BLEU of detokenised text as sacreBLEU gives it, from 0 to 100.",
      arg("tokenize", &Args::tokenize,
          "How to find words. By default the references' script decides: zh for Chinese, char for "
          "other scripts without spaces, and otherwise 13a."),
      arg("lowercase", &Args::lowercase, "Ignore case."));

  explicit SacreBLEUEvaluator(const Args& args) : args_(args) {}

 private:
  Measurement measure_lines(std::span<const std::string> hypotheses,
                            std::span<const std::vector<std::string>> references) const override;

  Args args_;
};

}  // namespace xtrain
