#pragma once

#include "xtrain/metrics/document_evaluator.h"
#include "xtrain/metrics/judged_spans.h"

namespace xtrain {

class BracketEvaluator final : public DocumentEvaluator {
 public:
  struct Args {
    bool labelled = true;
    std::vector<std::string> deleted_tags{",", ":", "``", "''", "."};
    std::vector<std::string> deleted_labels{"TOP", "ROOT", ""};
  };

  static constexpr auto spec = component<Evaluator>(
      "BracketEvaluator",
      "F1 of the phrases in bracketed trees, as EVALB gives it with COLLINS.prm: function tags are "
      "cut off, and PRT equals ADVP.",
      arg("labelled", &Args::labelled, "Compare the labels of phrases as well as their words."),
      arg("deleted_tags", &Args::deleted_tags,
          "Words with these tags in the reference, usually punctuation, are taken out of both "
          "trees."),
      arg("deleted_labels", &Args::deleted_labels,
          "Phrases with these labels do not count. The empty one is that of a bare outer "
          "bracket."));

  explicit BracketEvaluator(Args args) : args_(std::move(args)) {}

  Score evaluate_documents(const Document& output, const Document& reference) const override {
    return measure_documents(output, reference).score;
  }
  Measurement measure_documents(const Document& output, const Document& reference) const override;
  Subject subject(const Document& /*reference*/,
                  std::span<const std::string> /*columns*/) const override {
    return {{"parse"}};
  }

  // Each pair of trees, with the phrases in preorder. An output that failed to parse has no words.
  std::vector<JudgedPair> judge(const Document& output, const Document& reference) const;

 private:
  Args args_;
};

}  // namespace xtrain
