#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/segmenter.h"
#include "xtrain/annotators/sentence_encoder.h"

namespace xtrain {

class Pipeline final : public Annotator {
 public:
  using AlsoA = Annotator;

  struct Args {
    AnnotatorArgs annotator{};
    Child<SentenceEncoder> encoder{};
    Child<Segmenter> segmenter{};
    std::vector<Child<Annotator>> steps{};
    std::vector<double> loss_weight{};

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<Model>(
      "Pipeline",
      "Several annotators in turn, trained on the sum of their losses. An encoder that they share "
      "runs once for each batch.",
      include(&Args::annotator, kAnnotatorRows),
      arg("encoder", &Args::encoder,
          "Under the key `model`, that of the steps which name no other."),
      arg("segmenter", &Args::segmenter,
          "Divides raw text for the steps. It must have a task of its own to train it."),
      arg("steps", &Args::steps, "Each sees what those before it have predicted.").required(),
      arg("loss_weight", &Args::loss_weight, "For each step; 1 by default.").at_least(0));

  Pipeline(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override;
  void annotate(SentenceBatch& batch) const override;
  const Segmenter* segmenter() const override { return segmenter_.get(); }
  bool parses() const override;
  bool keeps_given() const override;
  std::optional<Rating> rating() const override;
  TreebankNames treebanks() const override;
  std::optional<ColumnNames> predicted_columns() const override;
  ColumnNames input_columns() const override;
  bool knows_label(std::string_view column, std::string_view form,
                   std::string_view value) const override;

  void expect_training(const Context& context,
                       std::span<const InferenceModel* const> models) const override;

 private:
  // The pipeline's segmenter and steps.
  std::vector<const Annotator*> parts() const;
  // The steps whose losses count.
  std::vector<const Annotator*> trained_steps() const;

  std::shared_ptr<Segmenter> segmenter_;
  std::vector<std::shared_ptr<Annotator>> steps_;
  std::vector<double> weights_;
};

}  // namespace xtrain
