#pragma once

#include "xtrain/models/encoding_model.h"
#include "xtrain/parts/scorers.h"

// Models that classify rows of their encoder's output independently: labelers and classifiers.
namespace xtrain {

struct HeadArgs {
  Child<Transform> transform{"!NonLinear {}"};
  Child<Scorer> scorer{"!Softmax {}"};
};

constexpr std::tuple kHeadRows{arg("transform", &HeadArgs::transform, "Comes before the scorer."),
                               arg("scorer", &HeadArgs::scorer, "Scores the classes."),
                               shared_width("transform.output_dim", "scorer.input_dim")};

class RowScoringModel : public EncodingModel {
 public:
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const final;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const final;

 protected:
  RowScoringModel(const EncoderArgs& source, const HeadArgs& head,
                  std::shared_ptr<Inference> inference, Context& context)
      : EncodingModel(source, std::move(inference), context),
        transform_(context.build(head.transform)),
        scorer_(context.build(head.scorer)) {}

  // The rows to score, and each sentence's gold classes.
  virtual std::pair<Tensor, PackedIds> rows_and_classes(const Batch& batch, Pass& pass) const = 0;

  const Scorer& scorer() const { return *scorer_; }
  // For each row, the id of the likeliest word or label.
  Tokens best_ids(const Tensor& rows) const;

 private:
  std::shared_ptr<Transform> transform_;
  std::shared_ptr<Scorer> scorer_;
};

class SeqLabeler final : public RowScoringModel, public Labeler {
 public:
  struct Args {
    EncoderArgs source{};
    HeadArgs head{};
    Child<Inference> inference{"!IndependentOutputInference {}"};
    bool auto_cut_pad = false;
  };
  static constexpr auto spec = component<Model>(
      "SeqLabeler", "Gives each token a label.", include(&Args::source, kEncoderRows),
      include(&Args::head, kHeadRows), arg("inference", &Args::inference, "How it predicts."),
      arg("auto_cut_pad", &Args::auto_cut_pad,
          "Cut or pad a target to its source's length, instead of refusing it."),
      shared_width("encoder.hidden_dim", "transform.input_dim"));

  SeqLabeler(const Args& args, Context& context)
      : RowScoringModel(args.source, args.head, context.build(args.inference), context),
        cuts_(args.auto_cut_pad) {
    complete(scorer());
  }

  bool needs_aligned_targets() const override { return !cuts_; }
  std::vector<Tokens> label(const PackedIds& sources) const override;

 private:
  std::pair<Tensor, PackedIds> rows_and_classes(const Batch& batch, Pass& pass) const override;

  bool cuts_;
};

class SequenceClassifier final : public RowScoringModel, public Labeler {
 public:
  struct Args {
    EncoderArgs source{};
    HeadArgs head{};
    Child<Inference> inference{"!IndependentOutputInference {}"};
  };
  static constexpr auto spec =
      component<Model>("SequenceClassifier",
                       "Classifies the encoder's final state. The class is an `!IDReader`'s "
                       "number, or a line's first word.",
                       include(&Args::source, kEncoderRows), include(&Args::head, kHeadRows),
                       arg("inference", &Args::inference, "How it predicts."),
                       shared_width("encoder.hidden_dim", "transform.input_dim"));

  SequenceClassifier(const Args& args, Context& context)
      : RowScoringModel(args.source, args.head, context.build(args.inference), context) {
    complete(scorer(), /*takes_labels=*/true);
  }

  std::vector<Tokens> label(const PackedIds& sources) const override;

 private:
  Tensor final_states(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                      Pass& pass) const;
  std::pair<Tensor, PackedIds> rows_and_classes(const Batch& batch, Pass& pass) const override;
};

}  // namespace xtrain
