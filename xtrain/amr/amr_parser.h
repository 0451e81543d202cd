#pragma once

#include "xtrain/amr/amr_readers.h"
#include "xtrain/amr/copier.h"
#include "xtrain/models/encoder_decoder.h"

namespace xtrain {

class AmrParser final : public Model, public Weighted {
 public:
  struct Args {
    Child<Reader> src_reader{"!AmrSentenceReader {}"};
    Child<Reader> trg_reader{"!AmrReader {}"};
    Child<EncoderDecoder> translator{"!DefaultTranslator {}"};
    int pointer_dim = 128;
    Child<Inference> inference{"!AmrInference {}"};
  };
  static constexpr auto spec = component<Model>(
      "AmrParser",
      "A translator from sentences to graphs that can also copy a word, its lemma or its stem, so "
      "that "
      "unseen names and concepts come through. Training reports its accuracy on concepts and "
      "roles.",
      arg("src_reader", &Args::src_reader, "An `!AmrSentenceReader`."),
      arg("trg_reader", &Args::trg_reader, "An `!AmrReader`."),
      arg("translator", &Args::translator,
          "With the same two readers. Its own inference is not used."),
      arg("pointer_dim", &Args::pointer_dim, "The width at which a word to copy is chosen.")
          .at_least(1),
      arg("inference", &Args::inference, "How it predicts."));

  AmrParser(const Args& args, Context& context);

  const Reader& src_reader() const override { return sentences_; }
  const Reader& trg_reader() const override { return graphs_; }
  const Inference& inference() const override { return *inference_; }
  size_t longest_source() const override { return translator_model_->longest_source(); }
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;

  const Generator* copying_generator() const override { return &generator_; }
  bool grow(const Growth& growth) const override;

 private:
  struct Copying final : Generator {
    explicit Copying(const AmrParser& owner) : parser(owner) {}
    std::unique_ptr<Decoding> start(const PackedIds& sources) const override;
    std::vector<std::string> extra_tokens(const PackedIds& sources, size_t i) const override;

    const AmrParser& parser;
  };
  class Hypotheses;

  std::vector<std::string> words_of(const PackedIds& sources, size_t i) const;
  Copier::Candidates candidates_of(const PackedIds& sources) const;
  // [target tokens]
  Tensor target_log_probs(const Batch& batch, const EncoderDecoder::Trace& trace, Pass& pass) const;

  std::shared_ptr<EncoderDecoder> translator_;
  std::shared_ptr<Model> translator_model_;  // The same object.
  const AmrSentenceReader& sentences_;
  const AmrReader& graphs_;
  std::shared_ptr<Inference> inference_;
  std::optional<Copier> copier_;
  Copying generator_{*this};
};

void register_amr(Registry& registry);

}  // namespace xtrain
