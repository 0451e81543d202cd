#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tuple>

#include "xtrain/eval/eval_task.h"
#include "xtrain/eval/references.h"
#include "xtrain/models/model.h"
#include "xtrain/ranks/shared_work.h"

// The eval tasks that decode a file.
namespace xtrain {

class DecodingEvalTask final : public EvalTask, public SharedWork {
 public:
  struct Args {
    std::vector<InputFile> src_file{};
    std::optional<OutputFile> hyp_file{};
    Child<Model> model{};
    Child<Inference> inference{};
    std::optional<std::string> src_tag{};
    int show_samples = 0;
  };

  static constexpr std::tuple kRows{
      arg("src_file", &Args::src_file, kSourceFilesHelp).required(),
      arg("hyp_file", &Args::hyp_file,
          "Where the output goes. Without it, `!DecodingEvalTask` prints to standard output.")
          .made_from("src_file model inference src_tag")
          .may_change(),
      arg("model", &Args::model, "What decodes.").or_ref("model").required(),
      arg("inference", &Args::inference, "How to decode, if not in the model's own way."),
      arg("src_tag", &Args::src_tag, "Put before each source sentence."),
      arg("show_samples", &Args::show_samples, "Log the first so many sources with their outputs.")
          .at_least(0)
          .may_change()};
  static constexpr auto spec = std::apply(
      [](auto... rows) {
        return component<EvalTask>("DecodingEvalTask",
                                   "Writes the model's output for a file. It gives no score.",
                                   kGivesNoScore, rows...);
      },
      kRows);

  DecodingEvalTask(const Args& args, Context& context, bool is_scored = false)
      : args_(args),
        model_(context.build(args.model)),
        inference_(context.build(args.inference)),
        is_scored_(is_scored) {}

  void prepare(Checksum& data) override;
  std::vector<Score> run() override;
  size_t score_count() const override { return 0; }
  std::string samples() const override { return samples_; }
  SharedWork* shared_work() override { return this; }
  Message do_share(const Message& share) const override;

  // What is left of the results once they are written.
  struct Outputs {
    std::vector<std::string> lines;  // Of hyp_file.
    BestOutputs best;                // If the results are text.
  };

  // Decodes, and saves to hyp_file if there is one.
  Outputs decode(std::span<const std::string> references = {}) const;
  void read_sources(Checksum& data);
  // Checks the inference and the output file.
  void prepare_decoding(bool has_references) const;
  const Inputs& sources() const { return sources_; }
  // None if the model annotates, since then they need not be text.
  std::vector<std::string> source_texts() const;
  const Model& model() const { return *model_; }
  const Inference& inference() const { return inference_ ? *inference_ : model_->inference(); }

 private:
  Inputs inputs_in(const InputLines& lines) const;
  Outputs predict(Inputs inputs, const PredictionOptions& options) const;
  Outputs predict_on_all_ranks() const;

  Args args_;
  std::shared_ptr<Model> model_;
  std::shared_ptr<Inference> inference_;
  bool is_scored_;
  InputLines lines_;  // For the other ranks, which read no files.
  Inputs sources_;
  mutable std::string samples_;
};

class AccuracyEvalTask final : public EvalTask {
 public:
  struct Args {
    DecodingEvalTask::Args decoding{};
    std::vector<InputFile> ref_file{};
    std::vector<Child<Evaluator>> eval_metrics{Child<Evaluator>{"bleu"}};
    bool perform_inference = true;
    std::optional<std::string> desc{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<EvalTask>(
      "AccuracyEvalTask", "Decodes a file and scores the output against references.",
      include(&Args::decoding, DecodingEvalTask::kRows),
      arg("ref_file", &Args::ref_file,
          "The references: one file or several. An annotated `src_file` is its own."),
      arg("eval_metrics", &Args::eval_metrics,
          "Evaluators, or their short names joined by commas."),
      arg("perform_inference", &Args::perform_inference, "False scores hyp_file as it is."),
      arg("desc", &Args::desc, "A label for the scores."));

  AccuracyEvalTask(const Args& args, Context& context)
      : args_(args),
        decoding_(args.decoding, context, /*is_scored=*/true),
        evaluators_(context.build(args.eval_metrics)) {}

  void prepare(Checksum& data) override;
  std::vector<Score> run() override;
  size_t score_count() const override { return compares() ? evaluators_.size() : 0; }
  std::string samples() const override { return decoding_.samples(); }
  SharedWork* shared_work() override { return &decoding_; }

 private:
  bool compares() const {
    return !args_.perform_inference || decoding_.inference().output_kind() != OutputKind::scores;
  }
  std::vector<Score> score_outputs() const;

  Args args_;
  DecodingEvalTask decoding_;
  std::vector<std::shared_ptr<Evaluator>> evaluators_;
  std::optional<References> references_;
};

}  // namespace xtrain
