#pragma once

#include "xtrain/models/model.h"
#include "xtrain/pretrained/backbone.h"
#include "xtrain/pretrained/languages.h"
#include "xtrain/pretrained/text_reader.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

class PretrainedSeq2Seq final : public Model, public Generator, public Backbone {
 public:
  struct Args {
    SourceArgs source{};
    std::string prefix{};
    Child<Reader> src_reader{};
    Child<Reader> trg_reader{};
    double label_smoothing = 0;
    bool freeze_encoder = false;
    TuningArgs tuning{};
    Child<Inference> inference{R"(!AutoRegressiveInference
      batcher: !SrcBatcher {batch_size: 32}
      search_strategy: !BeamSearch
        beam_size: null
        max_len: null
        max_len_ratio: 3
        len_norm: !PublishedNormalization {})"};
    bool generation_config = true;
    double r_drop = 0;
    LanguageArgs languages{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Model>(
      "PretrainedSeq2Seq",
      "A published translator, such as NLLB, M2M-100, mBART-50, Marian, BART or a T5, which reads "
      "and writes with its own tokenizer.",
      kHasOwnTokenizer, include(&Args::source, kSourceRows),
      include(&Args::languages, kLanguageRows),
      arg("prefix", &Args::prefix,
          "Put before each source, with a space: `translate English to German:` for T5, `>>fra<<` "
          "for a Marian of several targets."),
      arg("src_reader", &Args::src_reader,
          "None for lines of text. For AMR files, an `!AmrSentenceReader` or an `!AmrReader`."),
      arg("trg_reader", &Args::trg_reader,
          "Likewise. To parse, an `!AmrReader`, with an `!AmrInference`."),
      arg("label_smoothing", &Args::label_smoothing,
          "The share of the target spread over the vocabulary, in dev loss too.")
          .at_least(0)
          .below(1),
      arg("r_drop", &Args::r_drop,
          "R-Drop's α (Liang et al., 2021): training makes two passes with different dropout, and "
          "adds α / 4 times their two KL divergences to their mean loss.")
          .at_least(0),
      arg("freeze_encoder", &Args::freeze_encoder,
          "Leave the encoder as it is, and the embeddings unless a graph's tokens are added to "
          "them."),
      include(&Args::tuning, kTuningRows), arg("inference", &Args::inference, "How it predicts."),
      arg("generation_config", &Args::generation_config,
          "Let the published search settings decide what a search leaves null."));

  PretrainedSeq2Seq(const Args& args, Context& context);

  const PretrainedTextReader& src_reader() const override { return *src_reader_; }
  const PretrainedTextReader& trg_reader() const override { return *trg_reader_; }
  const Inference& inference() const override { return *inference_; }

  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override {
    return core().negative_log_likelihood(batch, pass);
  }
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override {
    return core().log_probabilities(batch, pass);
  }
  std::unique_ptr<Decoding> start(const PackedIds& sources) const override {
    return core().start(sources);
  }
  bool is_reentrant() const override { return true; }

  size_t longest_source() const override { return positions_; }
  size_t longest_target() const override { return positions_ - (decoder_lead_.size() - 1); }
  size_t longest_output() const override { return longest_target(); }
  SearchSettings search_settings() const override { return search_; }
  bool grow(const Growth& growth) const override;

  const TransformerCore& core() const { return *core_; }

 private:
  Publication publication() override;
  void follow_generation_config(Context& context);
  // The token that a new language starts as, by its own id.
  std::optional<Token> related_language(Token added) const;
  void adapt_tables(Random random) const;
  void start_added_rows(const Tensor& table, Random random) const;

  Args args_;
  Extension extension_;
  std::unique_ptr<PretrainedTextReader> src_reader_;
  std::unique_ptr<PretrainedTextReader> trg_reader_;
  std::shared_ptr<Inference> inference_;
  Tokens decoder_lead_;  // What the decoder reads in place of <s>.
  size_t positions_ = kAnyLength;
  std::optional<LanguagePair> languages_;
  GenerationConfig generation_;  // Those of the published settings that it follows.
  SearchSettings search_;
  std::unique_ptr<const TransformerCore> core_;
};

void register_pretrained(Registry& registry);

}  // namespace xtrain
