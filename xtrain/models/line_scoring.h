#pragma once

#include "xtrain/search/inference.h"

namespace xtrain {

// How a language model predicts: it gives each line its log-probability, and an empty line none.
class LineScoring final : public Inference {
 public:
  OutputKind output_kind() const override { return OutputKind::scores; }
  std::unique_ptr<Prediction> start(const InferenceModel& model,
                                    const PredictionOptions& options) const override;
  void write(const Result& result, const LineSink& output) const override;
};

}  // namespace xtrain
