#pragma once

#include "xtrain/annotators/sentence_encoder.h"
#include "xtrain/pretrained/word_backbone.h"

namespace xtrain {

class PretrainedEncoder final : public SentenceEncoder, public WordBackbone {
 public:
  struct Args {
    SourceArgs source{};
    SubwordPooling pooling = SubwordPooling::mean;
    std::optional<int> mixed_layers{};
    std::optional<int> window{};
    double rate_factor = kUsualRateFactor;
    bool freeze = false;
    TuningArgs tuning{.freeze_embeddings = true};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<SentenceEncoder>(
      "PretrainedEncoder",
      "A published encoder, such as BERT or XLM-R, as that of a tagger or parser, or as one of a "
      "`!WordEncoder`'s embedders.",
      include(&Args::source, kSourceRows),
      arg("pooling", &Args::pooling, "Which of its subwords give a word's vector."),
      arg("mixed_layers", &Args::mixed_layers,
          "The output is a learned mix of so many of the top layers; by default of all, and of the "
          "embeddings. For ModernBERT it is 1.")
          .at_least(1),
      arg("window", &Args::window, kWindowHelp).at_least(4),
      arg("rate_factor", &Args::rate_factor, kRateFactorHelp).above(0),
      arg("freeze", &Args::freeze,
          "Leave all the published weights as they are. Only the mix learns."),
      include(&Args::tuning, kTuningRows));

  PretrainedEncoder(const Args& args, Context& context);

  int64_t dim() const override { return architecture().dim; }
  // The weighted mix of the layers' states.
  Tensor subword_states(const PackedIds& sentences, const Packing& rows, Pass& pass) const override;

 private:
  Tensor encode(SentenceBatch& batch) const override { return word_states(batch); }
  Publication publication() override;

  int64_t mixed_layers_;
  Tensor mix_;  // The layers' weights, before the softmax.
  Tensor mix_scale_;
};

}  // namespace xtrain
