#pragma once

#include "xtrain/annotators/sentence_stream.h"
#include "xtrain/data/batcher.h"
#include "xtrain/search/stream_inference.h"

namespace xtrain {

class AnnotatingInference final : public StreamInference {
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

  void prepare(const InferenceModel& model, bool /*has_references*/) const override {
    annotator_of(model);
  }
  bool can_work_in_parts(const InferenceModel& model, const InputLines& input) const override;
  void check_input(const InferenceModel& model, LineSource& input) const override;
  void predict_stream(const InferenceModel& model, LineSource& input, const LineSink& output,
                      const std::function<void()>& pause) const override;
  std::vector<std::string> predict_blindly(const InferenceModel& model,
                                           const InputLines& input) const override;
  void check_metric(const InferenceModel& model, LineSource& input, const Evaluator& metric,
                    const Document& reference) const override;

 private:
  void annotate_stream(const Annotator& model, LineSource& input, bool blindly,
                       const LineSink& output, const std::function<void()>& pause) const;
  const Annotator& annotator_of(const InferenceModel& model) const;
  void annotate(const Annotator& model, std::span<Sentence* const> sentences) const;
  void annotate_in_pieces(const Annotator& model, Sentence& sentence) const;

  Args args_;
  std::shared_ptr<Batcher> batcher_;
};

}  // namespace xtrain
