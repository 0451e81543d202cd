#pragma once

#include "xtrain/annotators/feature_bundles.h"
#include "xtrain/annotators/head.h"
#include "xtrain/annotators/label_column.h"

namespace xtrain {

class Tagger final : public Head {
 public:
  struct Args {
    HeadInputs inputs{};
    std::vector<std::string> columns{"upos"};
    std::vector<std::string> crf{};
    std::vector<std::string> features{};
    int hidden_dim = 256;

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<Model>(
      "Tagger",
      "Gives each word a label in each of some columns. A lemma is chosen as an edit of the form. "
      "Labels that obey BIO, IOB1, BIOES, BILOU or BMES in training do so in the output.",
      include(&Args::inputs, kHeadInputRows),
      arg("columns", &Args::columns,
          "What to predict: upos, xpos, feats, lemma, or any other of the reader's."),
      arg("crf", &Args::crf,
          "Those of the columns whose labels are chosen together, by a linear-chain CRF."),
      arg("features", &Args::features,
          "Those of the columns, such as feats, whose labels are also learnt feature by feature, "
          "so that it can write bundles which training never showed."),
      arg("hidden_dim", &Args::hidden_dim, "The width of the layer that all columns share.")
          .at_least(1));

  Tagger(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  void annotate(SentenceBatch& batch) const override;
  bool keeps_given() const override { return true; }
  std::optional<Rating> rating() const override { return Rating{this, &calibration_}; }
  std::optional<ColumnNames> predicted_columns() const override;
  bool knows_label(std::string_view column, std::string_view form,
                   std::string_view value) const override;
  int64_t state_dim() const override { return hidden_dim_; }
  Tensor states(SentenceBatch& batch) const override;
  bool grow(const Growth& growth) const override;

 private:
  struct Output {
    LabelColumn column;
    Tensor weight;
    Tensor bias;
    Tensor transitions;  // Undefined without a CRF.
    std::optional<FeatureBundles> features{};
  };

  void add_output(const std::string& column, const Args& args, Context& context);

  int64_t hidden_dim_;
  nn::Linear hidden_;
  std::vector<Output> outputs_;
  Calibration calibration_;
};

}  // namespace xtrain
