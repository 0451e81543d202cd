#pragma once

#include <optional>
#include "xtrain/metrics/document_evaluator.h"

namespace xtrain {

class SpanF1Evaluator final : public DocumentEvaluator {
 public:
  struct Args {
    std::optional<int> column{};
  };

  static constexpr auto spec = component<Evaluator>(
      "SpanF1Evaluator",
      "F1 of labelled spans in column files, as conlleval gives it: IOB1, IOB2, BIOES or BILOU.",
      arg("column", &Args::column, "The column of the labels, from 1; by default the last.")
          .at_least(1));

  explicit SpanF1Evaluator(const Args& args) : column_(args.column) {}

  Score evaluate_documents(const Document& output, const Document& reference) const override;

 private:
  std::optional<int> column_;
};

}  // namespace xtrain
