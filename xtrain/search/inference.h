#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/search/decoding.h"
#include "xtrain/search/output_control.h"
#include "xtrain/search/prediction.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {

// What a caller asks of a prediction beyond its results.
struct PredictionOptions {
  // The input may hold the right answers. None of them is to reach the model or the output.
  bool hides_gold = false;
  // Each input is a text of its own, whose result must not depend on those before it.
  bool inputs_are_separate = false;
  bool writes_reports = false;
  std::span<const std::string> references{};  // For the reports. There may be none.
  const OutputControl* control = nullptr;     // Only if Abilities::takes_control.
  AnnotationControl annotation{};             // Only if Abilities::annotates.
};

// How a model predicts, in three steps: read() cuts files into inputs, the Prediction that start()
// returns turns inputs into results, and write() turns a result into lines. Only start() has no
// default. An inference does not change as it is used, so threads may share it.
class Inference : public Component {
 public:
  static constexpr std::string_view kind = "inference";

  // All three steps, from the lines of a file to the lines of a file.
  std::vector<std::string> predict(const InferenceModel& model, const InputLines& input) const;

  virtual OutputKind output_kind() const { return OutputKind::text; }
  virtual Abilities abilities(const InferenceModel& /*model*/) const { return {}; }

  // By default, the records of the model's source reader, each after `tag`.
  virtual std::unique_ptr<InputStream> read(const InferenceModel& model,
                                            std::span<LineSource> files,
                                            const std::optional<std::string>& tag) const;
  // What read() would give for a value that a caller has in memory, as if on this line of `name`.
  // Throws an InputError for a value of the wrong kind.
  virtual Input accept(const InferenceModel& model, const Value& value,
                       const std::optional<std::string>& tag, const Path& name, int64_t line) const;
  // Throws an InputError for a model of the wrong kind.
  virtual std::unique_ptr<Prediction> start(const InferenceModel& model,
                                            const PredictionOptions& options) const = 0;
  // By default the best candidate: a line for a Text, and else a block and a blank line.
  virtual void write(const Result& result, const LineSink& output) const;
  std::vector<std::string> lines_of(std::span<const Result> results) const;

  // Inputs after this many get no result.
  virtual std::optional<int64_t> sentence_limit() const { return std::nullopt; }
  // Throws an InputError if files of its own do not fit so many sources.
  virtual void expect_source_count(const Path& /*file*/, size_t /*count*/) const {}

  // An eval task calls these two before training, so that a mistake is found early. By default the
  // first starts a prediction and encodes the inputs.
  virtual void prepare(const InferenceModel& model, const Inputs& inputs,
                       bool has_references) const;
  // Throws an InputError if a metric of annotation compares what the model does not predict.
  virtual void check_metric(const InferenceModel& /*model*/, const Inputs& /*inputs*/,
                            const Evaluator& /*metric*/, const Document& /*reference*/) const {}
  // Whether ranks may each predict a share of the inputs, with the same outcome and no reports
  // lost.
  virtual bool can_work_in_parts(const Inputs& /*inputs*/) const { return false; }
};

}  // namespace xtrain
