#pragma once

#include "xtrain/models/encoder_decoder.h"
#include "xtrain/models/loss_calculator.h"

namespace xtrain {

// A loss under which loaded vocabularies gain no tokens, since they must stay the teacher's.
constexpr Trait kKeepsVocabularies{"keeps vocabularies"};

class DistillationLoss final : public LossCalculator {
 public:
  struct Args {
    Child<Model> teacher{};
    double teacher_weight = 0.9;
  };
  static constexpr auto spec = component<LossCalculator>(
      "DistillationLoss",
      "The cross-entropy with a teacher's probabilities for each next token (Hinton et al., 2015), "
      "mixed with the usual loss.",
      kKeepsVocabularies,
      arg("teacher", &Args::teacher,
          "A trained `!Transformer` or `!DefaultTranslator` with the student's vocabularies. A "
          "loaded one stays as it is, and is not saved with the student.")
          .required(),
      arg("teacher_weight", &Args::teacher_weight, "The teacher's share. The target has the rest.")
          .above(0)
          .at_most(1));

  DistillationLoss(const Args& args, Context& context);

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override;

 private:
  // Throws an InputError unless the teacher can teach this model.
  const EncoderDecoder& as_student(const Model& model) const;
  // The mixture of the teacher's distribution and the smoothed target, for each target token.
  Tensor wanted(const Batch& batch, double label_smoothing) const;

  std::string path_;
  double teacher_weight_;
  std::shared_ptr<Model> teacher_;
  mutable const Model* checked_ = nullptr;  // Comparing vocabularies is too slow for every batch.
};

}  // namespace xtrain
