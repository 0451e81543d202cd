#pragma once

#include "xtrain/lexicon/phrase_table.h"
#include "xtrain/models/model.h"
#include "xtrain/nn/parameters.h"

namespace xtrain {

class LexicalTranslator final : public Model, public Generator, public Weighted {
 public:
  struct Args {
    Child<Model> translator{};
    double lexicon_weight = 0.7;
    double translator_weight = 0.7;
    Child<Inference> inference{};
  };

  static constexpr auto spec = component<Model>(
      "LexicalTranslator",
      "For a few thousand pairs: guides a translator with the words and phrases that word "
      "alignment finds in its training corpus, so that each source word is translated once and an "
      "unknown one is copied. Only the translator is trained.",
      kLearnsFromPairs,
      arg("translator", &Args::translator, "Any translator of raw text.").required(),
      arg("lexicon_weight", &Args::lexicon_weight,
          "The power of the phrases' probability in that of each token.")
          .at_least(0),
      arg("translator_weight", &Args::translator_weight, "The power of the translator's.").above(0),
      arg("inference", &Args::inference, "How it predicts; by default as the translator does."));

  LexicalTranslator(const Args& args, Context& context);

  const Reader& src_reader() const override { return translator_->src_reader(); }
  const Reader& trg_reader() const override { return translator_->trg_reader(); }
  const Inference& inference() const override {
    return inference_ ? *inference_ : translator_->inference();
  }
  size_t longest_source() const override { return translator_->longest_source(); }
  size_t longest_target() const override { return translator_->longest_target(); }
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;

  std::unique_ptr<Decoding> start(const PackedIds& sources) const override;
  bool is_reentrant() const override { return generator().is_reentrant(); }
  size_t longest_output() const override { return generator().longest_output(); }
  SearchSettings search_settings() const override { return generator().search_settings(); }

  // From 1, at which the two weights count as they are given, to 0, at which the translator decides
  // alone. It is saved with the weights, but no gradient moves it.
  void set_guidance(double guidance) const;

 private:
  class Hypotheses;

  const Generator& generator() const { return *translator_->as_generator(); }

  Args args_;
  std::shared_ptr<Model> translator_;
  std::shared_ptr<Inference> inference_;
  PhraseTable phrases_;
  Tokens word_continuations_;
  Tensor guidance_;
};

}  // namespace xtrain
