#pragma once

#include "xtrain/annotators/sentence_encoder.h"
#include "xtrain/pretrained/backbone.h"
#include "xtrain/text/folding.h"

namespace xtrain {

enum class SubwordPooling : uint8_t { mean, first, last };
constexpr auto names_of(SubwordPooling /*unused*/) { return std::array{"mean", "first", "last"}; }

class PretrainedEncoder final : public SentenceEncoder, public Backbone {
 public:
  struct Args {
    SourceArgs source{};
    SubwordPooling pooling = SubwordPooling::mean;
    std::optional<int> mixed_layers{};
    std::optional<int> window{};
    double rate_factor = 0.02;
    bool freeze = false;
    TuningArgs tuning{.freeze_embeddings = true};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<SentenceEncoder>(
      "PretrainedEncoder",
      "A published BERT, RoBERTa or XLM-R, as the encoder of a tagger or parser, or as one of a "
      "`!WordEncoder`'s embedders.",
      include(&Args::source, kSourceRows),
      arg("pooling", &Args::pooling, "Which of its subwords give a word's vector."),
      arg("mixed_layers", &Args::mixed_layers,
          "The output is a learned mix of so many of the top layers; by default of all, and of the "
          "embeddings.")
          .at_least(1),
      arg("window", &Args::window,
          "A sentence of more subwords is read in overlapping windows. By default, as many as the "
          "model can take.")
          .at_least(4),
      arg("rate_factor", &Args::rate_factor,
          "The published weights learn at this times the trainer's rate.")
          .above(0),
      arg("freeze", &Args::freeze,
          "Leave all the published weights as they are. Only the mix learns."),
      include(&Args::tuning, kTuningRows));

  PretrainedEncoder(const Args& args, Context& context);

  int64_t dim() const override { return architecture().dim; }
  // The weighted mix of the layers' states, [tokens, dim]. The sentences are in the model's own
  // ids, with their special tokens.
  Tensor mixed_states(const PackedIds& sentences, const Packing& rows, Pass& pass) const;

 private:
  struct Subwords;

  Tensor encode(SentenceBatch& batch) const override;
  void add_sentence(const Sentence& sentence, Subwords& subwords) const;

  SubwordPooling pooling_;
  Folding folding_;
  std::unique_ptr<hub::Tokenizer> tokenizer_;
  int64_t mixed_layers_;
  int64_t window_;
  Tensor mix_;  // The layers' weights, before the softmax.
  Tensor mix_scale_;
};

}  // namespace xtrain
