#pragma once

#include "xtrain/nn/parameters.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// Predicts a bundle such as "Case=Nom|Number=Sing" feature by feature, beside a tagger's choice
// among whole bundles. Rare bundles then share what is learnt, and new ones can be put together.
class FeatureBundles {
 public:
  FeatureBundles(const std::string& column, const LabelSet& bundles, int64_t input_dim,
                 ParameterGroup& group, Context& context);

  // [words]: the log-probability of all the features of each word's bundle. It is 0 for
  // kUnknownLabel.
  Tensor log_probs(const Tensor& hidden, TokenSpan bundles) const;

  struct Choice {
    std::string bundle;
    double log_prob;
  };
  // `bundle_scores` is [words, bundles], from the tagger.
  std::vector<Choice> choose(const Tensor& hidden, const Tensor& bundle_scores,
                             const LabelSet& bundles) const;

 private:
  // [words, values]
  Tensor scores_of(const Tensor& hidden) const;
  // [words]: the log of the product of all features' normalisers. A feature's absence has the score
  // 0.
  Tensor log_normaliser(const Tensor& scores) const;
  // The bundle of each feature's best value, and the sum of their scores.
  Choice assemble(const float* scores) const;

  LabelSet values_;                  // Such as "Case=Nom".
  std::vector<int32_t> feature_of_;  // For each value; the features are in alphabetical order.
  int32_t feature_count_ = 0;
  Tensor membership_;  // [bundles, values]
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
