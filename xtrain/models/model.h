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

class Model : public Component, public InferenceModel {
 public:
  static constexpr std::string_view kind = "model";

  // The loss of the batch's targets, summed over all their tokens.
  virtual Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const = 0;
  // How it predicts, unless an eval task says otherwise.
  virtual const Inference& inference() const = 0;

  // Whoever builds the model sets them.
  const SourceTags& source_tags() const { return source_tags_; }
  void set_source_tags(SourceTags tags) { source_tags_ = std::move(tags); }

 private:
  SourceTags source_tags_;
};

// Whether its readers find both the input and the right answer in one file.
bool reads_annotated_files(const Child<Model>& model);

void register_models(Registry& registry);

}  // namespace xtrain
