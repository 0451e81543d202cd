#pragma once

#include "xtrain/annotators/sentence_stream.h"
#include "xtrain/data/batcher.h"
#include "xtrain/search/inference.h"

namespace xtrain {

class AnnotatingInference final : public Inference {
 public:
  struct Args {
    InputKind input = InputKind::automatic;
    bool resegment = false;
    int max_words = 2000;
    Child<Batcher> batcher{"!TokenBatcher {max_tokens: 4096}"};
  };
  static constexpr auto spec = component<Inference>(
      "AnnotatingInference",
      "Writes sentences in the reader's format. Every line and column that the model does not "
      "predict stays as it was, but for DEPS under new heads. Output that is scored has only what "
      "was predicted.",
      arg("input", &Args::input,
          "The reader's format; a sentence on each line with spaces between its tokens; or raw "
          "text "
          "with blank lines between paragraphs. `auto` looks for the first, and else takes the "
          "last "
          "if the model has a segmenter."),
      arg("resegment", &Args::resegment,
          "Keep only the text of annotated input, and let the segmenter divide it."),
      arg("max_words", &Args::max_words,
          "A longer sentence is annotated in pieces, with a warning.")
          .at_least(1),
      arg("batcher", &Args::batcher,
          "Groups the sentences. It changes the speed, not the output."));

  AnnotatingInference(const Args& args, Context& context)
      : args_(args), batcher_(context.build(args.batcher)) {}

  OutputKind output_kind() const override { return OutputKind::annotation; }
  Abilities abilities(const InferenceModel& model) const override;
  std::unique_ptr<InputStream> read(const InferenceModel& model, std::span<LineSource> files,
                                    const std::optional<std::string>& tag) const override;
  Input accept(const InferenceModel& model, const Value& value,
               const std::optional<std::string>& tag, const Path& name,
               int64_t line) const override;
  std::unique_ptr<Prediction> start(const InferenceModel& model,
                                    const PredictionOptions& options) const override;
  void write(const Result& result, const LineSink& output) const override;

  // Only checks the model, since read() has checked the inputs.
  void prepare(const InferenceModel& model, const Inputs& /*inputs*/,
               bool /*has_references*/) const override {
    annotator_of(model);
  }
  void check_metric(const InferenceModel& model, const Inputs& inputs, const Evaluator& metric,
                    const Document& reference) const override;
  bool can_work_in_parts(const Inputs& inputs) const override;

 private:
  const Annotator& annotator_of(const InferenceModel& model) const;

  Args args_;
  std::shared_ptr<Batcher> batcher_;
};

}  // namespace xtrain
