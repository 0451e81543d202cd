#pragma once

#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/label_column.h"
#include "xtrain/pretrained/word_backbone.h"

namespace xtrain {

class PretrainedTagger final : public Annotator, public WordBackbone {
 public:
  using AlsoA = Annotator;

  struct Args {
    AnnotatorArgs annotator{};
    SourceArgs source{};
    std::string column = "entity";
    bool constrained = true;
    std::optional<int> window{};
    double rate_factor = kUsualRateFactor;
    TuningArgs tuning{.freeze_embeddings = true};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Model>(
      "PretrainedTagger",
      "A published encoder that labels each word by its first subword, as the transformers package "
      "does. A published tagger keeps its head and labels, and needs no training.",
      include(&Args::annotator, kAnnotatorRows), include(&Args::source, kSourceRows),
      arg("column", &Args::column, "What to predict: any of the reader's columns but the lemma."),
      arg("constrained", &Args::constrained,
          "Labels that obey a scheme such as BIO in training do so in the output. False takes each "
          "word's likeliest label, as an exported model does."),
      arg("window", &Args::window, kWindowHelp).at_least(4),
      arg("rate_factor", &Args::rate_factor, kRateFactorHelp).above(0),
      include(&Args::tuning, kTuningRows));

  PretrainedTagger(const Args& args, Context& context);

  Tensor log_likelihoods(SentenceBatch& batch) const override;
  void annotate(SentenceBatch& batch) const override;
  bool keeps_given() const override { return true; }
  std::optional<Rating> rating() const override { return Rating{this, &calibration_.value()}; }
  std::optional<ColumnNames> predicted_columns() const override {
    return ColumnNames{column_.name()};
  }
  bool knows_label(std::string_view column, std::string_view form,
                   std::string_view value) const override {
    return column == column_.name() && column_.has_label_for(form, value);
  }
  Tensor subword_states(const PackedIds& sentences, const Packing& rows,
                        Pass& pass) const override {
    return encoder_states(sentences, rows, 1, pass)[0];
  }

 private:
  Publication publication() override;
  void declare_head();
  void load_head(const WeightFiles& files);
  // What the classifier reads, [words, dim].
  Tensor classifier_inputs(SentenceBatch& batch) const;

  std::vector<std::string> published_labels_;  // None unless the source is a tagger.
  LabelColumn column_;
  std::optional<nn::Linear> head_map_;  // These two are only in some families.
  std::optional<nn::LayerNorm> head_norm_;
  Tensor weight_;
  Tensor bias_;
  std::optional<Calibration> calibration_;
};

}  // namespace xtrain
