#pragma once

#include "xtrain/metrics/sentence_evaluator.h"

namespace xtrain {

class WEREvaluator final : public SentenceEvaluator {
 public:
  struct Args {
    Options options{};
  };

  static constexpr auto spec =
      component<Evaluator>("WEREvaluator", "Word error rate: edits per reference word.",
                           include(&Args::options, kOptionRows));

  explicit WEREvaluator(const Args& args);

 private:
  bool needs_spaces() const override { return true; }
  Fraction compare(std::string_view hypothesis, std::string_view reference) const override;
};

class CEREvaluator final : public SentenceEvaluator {
 public:
  struct Args {
    Options options{};
  };

  static constexpr auto spec = component<Evaluator>(
      "CEREvaluator", "Character error rate: edits per reference character, spaces left out.",
      include(&Args::options, kOptionRows));

  explicit CEREvaluator(const Args& args);

 private:
  Fraction compare(std::string_view hypothesis, std::string_view reference) const override;
};

}  // namespace xtrain
