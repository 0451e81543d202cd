#pragma once

#include "xtrain/metrics/evaluator.h"
#include "xtrain/search/inference.h"
#include "xtrain/text/line_source.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

// An inference whose inputs or outputs span several lines. It reads its input itself.
class StreamInference : public Inference {
 public:
  // Memory is bounded, and whatever has been read is answered before waiting for more. `pause` is
  // called at those moments.
  virtual void predict_stream(const InferenceModel& model, LineSource& input,
                              const LineSink& output, const std::function<void()>& pause) const = 0;

  // From the lines of a file to the lines of a file.
  std::vector<std::string> predict(const InferenceModel& model,
                                   const InputLines& input) const final {
    LineSource source(input.file(), input.lines(), input.first_index);
    std::vector<std::string> lines;
    predict_stream(model, source, [&](std::string_view line) { lines.emplace_back(line); }, [] {});
    return lines;
  }
  // The same for output that will be scored. The input may hold the right answers: none of them
  // reaches the model or the output.
  virtual std::vector<std::string> predict_blindly(const InferenceModel& model,
                                                   const InputLines& input) const {
    return predict(model, input);
  }
  // Throws an InputError if the metric compares what the model does not predict.
  virtual void check_metric(const InferenceModel& /*model*/, LineSource& /*input*/,
                            const Evaluator& /*metric*/, const Document& /*reference*/) const {}
  // Throws an InputError if the input is of the wrong shape.
  virtual void check_input(const InferenceModel& model, LineSource& input) const = 0;
};

}  // namespace xtrain
