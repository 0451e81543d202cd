#pragma once

#include "xtrain/search/inference.h"
#include "xtrain/text/line_source.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

// An inference whose inputs or outputs span several lines. It reads its input itself.
class StreamInference : public Inference {
 public:
  // Memory is bounded, and whatever has been read is answered before waiting for more. `pause` is
  // called at those moments.
  virtual void predict_stream(const Predictor& model, LineSource& input, const LineSink& output,
                              const std::function<void()>& pause) const = 0;

  // From the lines of a file to the lines of a file.
  std::vector<std::string> predict(const Predictor& model, const InputLines& input) const final {
    LineSource source(input.file(), input.lines(), input.first_index);
    std::vector<std::string> lines;
    predict_stream(model, source, [&](std::string_view line) { lines.emplace_back(line); }, [] {});
    return lines;
  }
  // Throws an InputError if the input is of the wrong shape.
  virtual void check_input(const Predictor& model, LineSource& input) const = 0;
};

}  // namespace xtrain
