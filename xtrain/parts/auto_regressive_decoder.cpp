#include "xtrain/parts/auto_regressive_decoder.h"

#include "xtrain/nn/device.h"

#include <ATen/ops/cat.h>

#include <numeric>

namespace xtrain {

// The decoder's recurrence, which training and search share. A step may have fewer rows than the
// one before it; the first rows are those that continue.
class AutoRegressiveDecoder::State {
 public:
  // `keys` are for the rows' dropout masks.
  State(const AutoRegressiveDecoder& decoder, const Sequence& source, const Attender& attender,
        const Packing& keys, Pass& pass)
      : loop_(decoder.rnn_->lstm(), keys, pass),
        attend_(attender.start(source)),
        sentences_(source.rows.sentences()) {
    decoder.input_.of(source.values);
    std::iota(sentences_.begin(), sentences_.end(), 0);
    const nn::LstmOptions& lstm = decoder.rnn_->lstm().options();
    for (const FinalState& state : decoder.bridge_->first_states(source)) {
      layers_.push_back(at::cat({state.h, state.c}, 1));
    }
    if (std::ssize(layers_) != lstm.layers || layers_[0].size(1) != 2 * lstm.hidden_dim) {
      throw InputError(
          "{0}.bridge gives {1} states of width {2}, but {0}.rnn has {3} layers of width {4}",
          decoder.path_, layers_.size(), layers_[0].size(1) / 2, lstm.layers, lstm.hidden_dim);
    }
  }

  const nn::Lstm::Loop& loop() const { return loop_; }
  const Tensor& attention() const { return last_.weights; }
  int32_t sentence(int32_t row) const { return sentences_.at(row); }

  // Returns h and the context, side by side.
  Tensor step(const Tensor& projected) {
    const int64_t rows = projected.size(0);
    const bool shrinks = last_.context.defined() && last_.context.size(0) > rows;
    const Tensor h =
        loop_.step(projected, shrinks ? last_.context.narrow(0, 0, rows) : last_.context, layers_);
    last_ = attend_(h, std::span(sentences_).first(rows));
    return at::cat({h, last_.context}, 1);
  }

  void reorder(std::span<const int32_t> parents) {
    for (Tensor& layer : layers_) layer = ops::gather_rows(layer, parents);
    if (last_.context.defined()) last_.context = ops::gather_rows(last_.context, parents);
    const std::vector<int32_t> before = std::exchange(sentences_, {});
    for (const int32_t parent : parents) sentences_.push_back(before.at(parent));
  }

 private:
  nn::Lstm::Loop loop_;
  Attender::Attend attend_;
  std::vector<int32_t> sentences_;
  std::vector<Tensor> layers_;
  ops::AttentionStep last_;
};

class AutoRegressiveDecoder::Hypotheses final : public Decoding {
 public:
  Hypotheses(const AutoRegressiveDecoder& decoder, const Sequence& source, const Attender& attender,
             Token vocab_size)
      : decoder_(decoder),
        source_(source),
        vocab_size_(vocab_size),
        state_(decoder, source, attender, source.rows, pass_) {}

  Tensor step(TokenSpan tokens) override {
    const Tensor embedded =
        decoder_.embedder_->embed(tokens, {}, Packing::at_position(std::ssize(tokens), 0), pass_);
    const Tensor output = state_.step(state_.loop().project(embedded, {}));
    hidden_ = decoder_.transform_->apply(output);
    return decoder_.scorer_->log_probs(hidden_).narrow(1, 0, vocab_size_);
  }

  const Tensor* hidden() const override { return &hidden_; }
  const Tensor* source() const override { return &source_.values; }

  void reorder(std::span<const int32_t> parents) override { state_.reorder(parents); }

  std::vector<float> attention(int32_t row) const override {
    const Tensor on_host = to_host(state_.attention()[row]);
    const std::span<float> weights = span_of(on_host);
    return {weights.begin(), weights.begin() + source_.rows.length(state_.sentence(row))};
  }

 private:
  const AutoRegressiveDecoder& decoder_;
  Sequence source_;
  Tensor hidden_;
  Token vocab_size_;
  Pass pass_ = Pass::evaluation();
  State state_;
};

AutoRegressiveDecoder::AutoRegressiveDecoder(const Args& args, Context& context)
    : path_(context.path()),
      input_(context, "input_dim", args.input_dim),
      embedder_(context.build(args.embedder)),
      bridge_(context.build(args.bridge)),
      rnn_(context.build(args.rnn)),
      transform_(context.build(args.transform)),
      scorer_(context.build(args.scorer)) {
  const int64_t fed_dim = rnn_->lstm().options().fed_dim;
  if (fed_dim != (args.input_feeding ? args.input_dim : 0)) {
    throw InputError(
        "{0}.rnn reads a context of width {1} (decoder_input_dim, decoder_input_feeding), which "
        "does not fit the input_dim and input_feeding of {0}",
        path_, fed_dim);
  }
}

void AutoRegressiveDecoder::serve(Reader& reader) const {
  embedder_->serve(reader);
  scorer_->serve(reader);
}

Tensor AutoRegressiveDecoder::follow(const Sequence& source, const Attender& attender,
                                     const Batch& batch, Pass& pass) const {
  const Packing rows(batch.trg.offsets, batch.sentence_ids);
  const Steps steps(rows);
  State state(*this, source, attender, steps.sentence_keys(), pass);
  state.reorder(steps.sentences());
  const Tensor embedded =
      rnn_->input_width().of(embedder_->embed(batch.trg.shifted(), {}, rows, pass));
  const Tensor projected =
      state.loop().project(steps.in_step_order(embedded),
                           pass.dropout(rnn_->lstm().options().dropout, steps.row_keys()));
  std::vector<Tensor> outputs;
  for (const Tensor& step : projected.split_with_sizes(steps.sizes())) {
    outputs.push_back(state.step(step));
  }
  return steps.in_packed_order(transform_->apply(at::cat(outputs)));
}

std::unique_ptr<Decoding> AutoRegressiveDecoder::start(const Sequence& source,
                                                       const Attender& attender,
                                                       Token vocab_size) const {
  return std::make_unique<Hypotheses>(*this, source, attender, vocab_size);
}

}  // namespace xtrain
