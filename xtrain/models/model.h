#pragma once

#include <string_view>

#include "xtrain/config/child.h"
#include "xtrain/config/component.h"
#include "xtrain/data/batch.h"
#include "xtrain/data/source_tags.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"
#include "xtrain/search/decoding.h"
#include "xtrain/search/inference.h"

namespace xtrain {

// A model that is scored on its source alone, without references.
constexpr Trait kScoresItsSource{"scores its source"};
// A model that plain SGD trains badly, since it needs an adaptive rate with a warmup.
constexpr Trait kNeedsWarmup{"needs a warmup"};
// A model that tokenises the training files itself, and so must be told of them.
constexpr Trait kHasOwnTokenizer{"has its own tokenizer"};
// A model that counts something in its training pairs when it is built. See training_pairs().
constexpr Trait kLearnsFromPairs{"learns from pairs"};

// What an experiment trains: an InferenceModel that also has a loss, and names the Inference that
// predicts with it.
class Model : public Component, public InferenceModel {
 public:
  static constexpr std::string_view kind = "model";

  // The loss of the batch's targets, summed over all their tokens.
  virtual Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const = 0;
  // How it predicts, unless an eval task says otherwise.
  virtual const Inference& inference() const = 0;

  // Called before a new run with the models of its training tasks. It throws an InputError if
  // they would leave a part of this model random.
  virtual void expect_training(const Context& /*context*/,
                               std::span<const InferenceModel* const> /*trained*/) const {}

  // The tags of the corpora that the model was trained on. Whoever builds the model sets them.
  const SourceTags& source_tags() const { return source_tags_; }
  void set_source_tags(SourceTags tags) { source_tags_ = std::move(tags); }
  // Throws an InputError unless the model knows the tag, or the inputs can do without one. `option`
  // is what gives the tag, and `output` what is to be predicted.
  void expect_tag(const std::optional<std::string>& tag, const Inputs& inputs,
                  std::string_view option, OutputKind output = OutputKind::text) const;

 private:
  SourceTags source_tags_;
};

void register_models(Registry& registry);

}  // namespace xtrain
