#pragma once

#include "xtrain/parts/decoder.h"
#include "xtrain/parts/lstm_transducers.h"

namespace xtrain {

class AutoRegressiveDecoder final : public Decoder {
 public:
  struct Args {
    int input_dim = 512;
    Child<Embedder> embedder{"!SimpleWordEmbedder {}"};
    bool input_feeding = true;
    Child<Bridge> bridge{"!CopyBridge {}"};
    Child<OneWayLstm> rnn{"!UniLSTMSeqTransducer {}"};
    Child<Transform> transform{"!AuxNonLinear {}"};
    Child<Scorer> scorer{"!Softmax {}"};
  };
  static constexpr auto spec = component<Decoder>(
      "AutoRegressiveDecoder",
      "At each step, h = rnn(embedding, last context) and context = attend(h); the scorer reads "
      "transform(h, context).",
      width_arg("input_dim", &Args::input_dim, "The context's width, which is the encoder's."),
      arg("embedder", &Args::embedder, "Embeds the target."),
      arg("input_feeding", &Args::input_feeding, "Whether the LSTM reads the last context."),
      arg("bridge", &Args::bridge, "Makes the first state."), arg("rnn", &Args::rnn, "The LSTM."),
      arg("transform", &Args::transform, "Joins h and the context."),
      arg("scorer", &Args::scorer, "Scores the next token."),
      shared_width("embedder.emb_dim", "rnn.input_dim"),
      shared_width("input_dim", "rnn.decoder_input_dim", "transform.input_dim"),
      shared_width("input_feeding", "rnn.decoder_input_feeding"),
      shared_width("rnn.layers", "bridge.dec_layers"),
      shared_width("rnn.hidden_dim", "bridge.dec_dim", "transform.aux_input_dim"),
      shared_width("transform.output_dim", "scorer.input_dim"), Renamed{"rnn_layer", "rnn"},
      kTruncateDecBatches);

  AutoRegressiveDecoder(const Args& args, Context& context);

  Tensor follow(const Sequence& source, const Attender& attender, const Batch& batch,
                Pass& pass) const override;
  std::unique_ptr<Decoding> start(const Sequence& source, const Attender& attender,
                                  Token vocab_size) const override;
  const Scorer& scorer() const override { return *scorer_; }
  void serve(Reader& reader) const override;

 private:
  class State;
  class Hypotheses;

  std::string path_;
  Width input_;
  std::shared_ptr<Embedder> embedder_;
  std::shared_ptr<Bridge> bridge_;
  std::shared_ptr<OneWayLstm> rnn_;
  std::shared_ptr<Transform> transform_;
  std::shared_ptr<Scorer> scorer_;
};

}  // namespace xtrain
