#pragma once

#include "xtrain/models/encoder_decoder.h"
#include "xtrain/models/encoding_model.h"
#include "xtrain/nn/ops.h"
#include "xtrain/parts/decoder.h"

namespace xtrain {

class DefaultTranslator final : public EncodingModel, public EncoderDecoder {
 public:
  using AlsoA = EncoderDecoder;

  struct Args {
    EncoderArgs source{};
    Child<Attender> attender{"!MlpAttender {}"};
    Child<Decoder> decoder{"!AutoRegressiveDecoder {}"};
    Child<Inference> inference{"!AutoRegressiveInference {}"};
  };
  static constexpr auto spec = component<Model>(
      "DefaultTranslator",
      "An encoder and a recurrent decoder with attention (Bahdanau et al., 2015; Luong et al., "
      "2015).",
      include(&Args::source, kEncoderRows),
      arg("attender", &Args::attender, "Attends to the encoder's output."),
      arg("decoder", &Args::decoder, "Writes the target.").role(kInDecoder),
      arg("inference", &Args::inference, "How it predicts."),
      shared_width("encoder.hidden_dim", "attender.input_dim", "decoder.input_dim"),
      shared_width("attender.state_dim", "decoder.rnn.hidden_dim"),
      Renamed{"trg_embedder", "decoder.embedder"}, kTruncateDecBatches);

  DefaultTranslator(const Args& args, Context& context)
      : EncodingModel(args.source, context.build(args.inference), context),
        attender_(context.build(args.attender)),
        decoder_(context.build(args.decoder)) {
    complete(*decoder_);
  }

  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override {
    return decoder_->scorer().loss(follow(batch, pass), batch.trg.ids);
  }

  Tensor log_probabilities(const Batch& batch, Pass& pass) const override {
    return ops::sum_by_sentence(
        decoder_->scorer().target_log_probs(follow(batch, pass), batch.trg.ids),
        Packing(batch.trg.offsets));
  }

  std::unique_ptr<Decoding> start(const PackedIds& sources) const override {
    Pass pass = Pass::evaluation();
    return decoder_->start(encode(sources, {}, pass), *attender_, trg_reader().vocab_size());
  }

  SearchSettings search_settings() const override { return {.rules = {.no_loops = true}}; }
  Trace trace(const Batch& batch, Pass& pass) const override {
    const Sequence source = encode(batch.src, batch.sentence_ids, pass);
    const Tensor hidden = decoder_->follow(source, *attender_, batch, pass);
    return {source.values, hidden, decoder_->scorer().log_probs(hidden),
            decoder_->scorer().label_smoothing()};
  }

 private:
  Tensor follow(const Batch& batch, Pass& pass) const {
    return decoder_->follow(encode(batch.src, batch.sentence_ids, pass), *attender_, batch, pass);
  }

  std::shared_ptr<Attender> attender_;
  std::shared_ptr<Decoder> decoder_;
};

}  // namespace xtrain
