#pragma once

#include <optional>
#include "xtrain/metrics/document_evaluator.h"
#include "xtrain/metrics/judged_spans.h"

namespace xtrain {

class SpanF1Evaluator final : public DocumentEvaluator {
 public:
  struct Args {
    std::vector<int> column{};
    std::optional<std::string> attribute{};
    std::optional<std::string> type{};
    bool by_type = false;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Evaluator>(
      "SpanF1Evaluator",
      "F1 of labelled spans in column files, as conlleval gives it: BIO, IOB1, BIOES, BILOU or "
      "BMES, and stacked as in `I-ORG|B-LOC` where spans nest. Words whose label in the reference "
      "is `_` are left out.",
      arg("column", &Args::column,
          "The column of the labels, from 1; by default the last that has such labels. The spans "
          "of several are pooled.")
          .at_least(1),
      arg("attribute", &Args::attribute,
          "Or, in CoNLL-U, the attribute in MISC that holds them. A word without it is outside, "
          "unless the reference writes `O` for that."),
      arg("type", &Args::type, "Score only the spans of this type, such as PER."),
      arg("by_type", &Args::by_type, "Also print the scores of each type."));

  explicit SpanF1Evaluator(Args args) : args_(std::move(args)) {}

  Score evaluate_documents(const Document& output, const Document& reference) const override {
    return measure_documents(output, reference).score;
  }
  Measurement measure_documents(const Document& output, const Document& reference) const override;
  Subject subject(const Document& reference, std::span<const std::string> columns) const override;

  // Each sentence in both files, with its spans.
  std::vector<JudgedPair> judge(const Document& output, const Document& reference) const;

 private:
  Args args_;
};

}  // namespace xtrain
