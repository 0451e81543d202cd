#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/feature_table.h"
#include "xtrain/formats/enhancements.h"
#include "xtrain/nn/layers.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

class EnhancedParser final : public Annotator, public Weighted {
 public:
  using AlsoA = Annotator;

  struct Args {
    AnnotatorArgs annotator{};
    int hidden_dim = 64;
  };
  static constexpr auto spec = component<Model>(
      "EnhancedParser",
      "Fills DEPS from the tree, tags and lemmas of earlier steps. It learns which ways through "
      "the "
      "tree make an enhanced arc, and which function words go into its label. It predicts no empty "
      "nodes.",
      include(&Args::annotator, kAnnotatorRows),
      arg("hidden_dim", &Args::hidden_dim, "The width of an arc's vector.").at_least(1));

  EnhancedParser(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  void annotate(SentenceBatch& batch) const override;
  bool keeps_given() const override { return true; }
  std::optional<ColumnNames> predicted_columns() const override { return ColumnNames{"deps"}; }
  ColumnNames input_columns() const override {
    return {"head", "deprel", "upos", "feats", "lemma"};
  }

 private:
  // The arcs that a tree's graph may have, each as the way from its dependent to its head.
  std::vector<TreePath> candidates(const BasicTree& tree) const;
  std::vector<std::string> learn_features() const;
  // [candidates, hidden_dim]
  Tensor encode(const FeatureBags& bags, const Packing& rows, Pass& pass) const;
  std::vector<EnhancedHeads> choose(const BasicTree& tree, std::span<const TreePath> paths,
                                    kernels::ConstRows scores) const;

  LabelSet paths_;
  std::set<std::string, std::less<>> path_starts_;
  LabelSet patterns_;  // The first is empty, and stands for no arc.
  FeatureTable features_;
  nn::Linear hidden_;
  Tensor weight_;
  Tensor bias_;
};

}  // namespace xtrain
