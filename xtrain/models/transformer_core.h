#pragma once

#include <memory>
#include <string>

#include "xtrain/lexicon/shortlist.h"
#include "xtrain/models/encoder_decoder.h"
#include "xtrain/models/transformer_encoder.h"

namespace xtrain {

// The computation of an encoder-decoder Transformer: the training loss, the scores of given targets
// and incremental decoding, all from token ids. It declares no weights. !Transformer and
// !PretrainedSeq2Seq each declare their own, under their own names, and hand them over as `Layers`.
class TransformerCore {
 public:
  struct Layers {
    std::shared_ptr<const TransformerEncoder> encoder;
    TransformerEmbedding target_embedding;
    nn::TransformerStack decoder;
    Tensor output_weight;        // [vocabulary, dim]
    Tensor output_bias;          // It may be undefined.
    double output_dropout = 0;   // On the output of each stack.
    bool scales_output = false;  // Whether to scale by 1 / sqrt(dim) before the output layer.
  };

  struct Options {
    // Decoding scores only ids below it, though the table may have more rows.
    Token target_vocab_size;
    double label_smoothing = 0;
    double r_drop = 0;
    Tokens decoder_lead{kStartToken};  // What the decoder reads before a target's first token.
    size_t positions = kAnyLength;     // How many tokens a decoding may read.
    std::string name{};  // The model's name, for the error when `positions` is exceeded.
    std::optional<Shortlist> shortlist{};
  };

  TransformerCore(Layers layers, Options options)
      : layers_(std::move(layers)), options_(std::move(options)) {}

  // As in Model and EncoderDecoder.
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const;
  EncoderDecoder::Trace trace(const Batch& batch, Pass& pass) const;
  std::unique_ptr<Decoding> start(const PackedIds& sources) const;

  nn::Memory encode(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                    Pass& pass) const;
  // The decoder's output for each token that it reads: `decoder_lead`, then the target without
  // </s>.
  Tensor decoder_states(const nn::Memory& source, const Batch& batch, Pass& pass) const;

 private:
  class Hypotheses;

  // What the output layer reads, for each target token.
  Tensor output_inputs(const Batch& batch, Pass& pass) const;
  Tensor output_inputs(const nn::Memory& source, const Batch& batch, Pass& pass) const;
  Tensor scaled(const Tensor& states) const;
  Tensor r_drop_loss(const Batch& batch, Pass& pass) const;

  Layers layers_;
  Options options_;
};

}  // namespace xtrain
