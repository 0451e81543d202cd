#include "xtrain/models/transformer.h"

#include "xtrain/nn/device.h"

#include <algorithm>
#include <cmath>

namespace xtrain {

class Transformer::Hypotheses final : public Decoding {
 public:
  Hypotheses(const Transformer& model, const nn::Memory& source)
      : model_(model), source_(source.states), cache_(model.decoder_.start(source)) {}

  Tensor step(TokenSpan tokens) override {
    const Packing rows = Packing::at_position(std::ssize(tokens), position_++);
    Pass pass = Pass::evaluation();
    hidden_ =
        model_.decoder_.step(model_.embed(model_.trg_embedding_, tokens, rows, pass), rows, cache_);
    return ops::log_probs(hidden_, model_.output_weight_, model_.output_bias_);
  }

  const Tensor* hidden() const override { return &hidden_; }
  const Tensor* source() const override { return &source_; }

  void reorder(std::span<const int32_t> parents) override { cache_.reorder(parents); }

  std::vector<float> attention(int32_t row) const override {
    const Tensor weights = to_host(cache_.attention(row, model_.args_.heads));
    return {span_of(weights).begin(), span_of(weights).end()};
  }

 private:
  const Transformer& model_;
  Tensor source_;
  Tensor hidden_;
  nn::DecoderCache cache_;
  int32_t position_ = 0;
};

void Transformer::Args::check(Problems& problems) const {
  if (dim % heads != 0) {
    problems.error("heads", fmt::format("dim ({}) must be a multiple of heads ({})", dim, heads));
  } else if (positions == Positions::rotary && dim / heads % 2 != 0) {
    problems.error("positions",
                   fmt::format("rotary positions need an even dim / heads, got {}", dim / heads));
  }
}

nn::StackOptions Transformer::stack_options(bool is_decoder) const {
  return {
      .layers = (is_decoder ? args_.decoder_layers : args_.encoder_layers).value_or(args_.layers),
      .dim = args_.dim,
      .heads = args_.heads,
      .ff_dim = args_.ff_dim ? *args_.ff_dim : int64_t{4} * args_.dim,
      .norm = args_.norm,
      .activation = args_.activation,
      .rotary = args_.positions == Positions::rotary,
      .is_decoder = is_decoder,
      .dropout = args_.dropout,
      .attention_dropout = args_.attention_dropout,
      .activation_dropout = args_.activation_dropout.value_or(args_.dropout)};
}

Transformer::Transformer(const Args& args, Context& context)
    : args_(args),
      src_reader_(context.build(args.src_reader)),
      trg_reader_(context.build(args.trg_reader)),
      inference_(context.build(args.inference)),
      encoder_(Scope(parameters(), "encoder"), stack_options(false)),
      decoder_(Scope(parameters(), "decoder"), stack_options(true)) {
  const auto table = [&](const std::string& name, const Reader& reader) {
    if (reader.vocab_size() == 0 || reader.reads_labels()) {
      throw InputError("{} needs readers of text with a vocab or a vocab_size", context.path());
    }
    // Variance 1 / dim: embeddings have variance 1 once scaled, and so have the first logits.
    return parameters().declare(name, {reader.vocab_size(), args.dim},
                                {.spread = std::sqrt(3.0 / args.dim)});
  };
  const bool tied = args.tie_embeddings;
  trg_embedding_ = table("trg_embedding", *trg_reader_);
  src_embedding_ =
      tied && src_reader_ == trg_reader_ ? trg_embedding_ : table("src_embedding", *src_reader_);
  output_weight_ = tied ? trg_embedding_ : table("output.weight", *trg_reader_);
  output_bias_ = parameters().declare("output.bias", {trg_reader_->vocab_size()}, {});
  for (const auto& factor : src_reader_->factor_readers()) {
    factor_embeddings_.push_back(
        table(fmt::format("factor_{}", factor_embeddings_.size() + 1), *factor));
  }
  parameters().allocate(context.random());
}

Tensor Transformer::embed(const Tensor& table, TokenSpan ids, const Packing& rows,
                          Pass& pass) const {
  return ops::embed(table, ids, rows, args_.positions == Positions::sinusoidal,
                    pass.dropout(args_.dropout, rows));
}

nn::Memory Transformer::encode(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                               Pass& pass) const {
  const Packing rows(sources.offsets, sentence_ids);
  Tensor x = embed(src_embedding_, sources.ids, rows, pass);
  for (size_t i = 0; i < factor_embeddings_.size(); ++i) {
    x = x.add(ops::embed(factor_embeddings_[i], sources.factors.at(i), rows, false,
                         pass.dropout(args_.dropout, rows)));
  }
  return {encoder_.forward(x, rows, pass), rows};
}

Tensor Transformer::follow(const Batch& batch, Pass& pass) const {
  return follow(encode(batch.src, batch.sentence_ids, pass), batch, pass);
}

Tensor Transformer::follow(const nn::Memory& source, const Batch& batch, Pass& pass) const {
  const Packing rows(batch.trg.offsets, batch.sentence_ids);
  return decoder_.forward(embed(trg_embedding_, batch.trg.shifted(), rows, pass), rows, pass,
                          &source);
}

Tensor Transformer::r_drop_loss(const Batch& batch, Pass& pass) const {
  Batch twice = batch;
  for (size_t i = 0; i < batch.size(); ++i)
    twice.add(batch.src, i, batch.trg[i], ~batch.sentence_ids[i]);
  std::vector<int32_t> rows;
  Tokens targets;
  const auto count = static_cast<int32_t>(batch.trg.ids.size());
  for (int32_t row = 0; row < count; ++row) {
    rows.insert(rows.end(), {row, count + row});
    targets.insert(targets.end(), 2, batch.trg.ids[row]);
  }
  return ops::output_loss(ops::gather_rows(follow(twice, pass), rows), output_weight_, output_bias_,
                          targets, args_.label_smoothing, args_.r_drop / 2)
      .div(2);
}

Tensor Transformer::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  if (args_.r_drop > 0 && pass.is_training()) return r_drop_loss(batch, pass);
  return ops::output_loss(follow(batch, pass), output_weight_, output_bias_, batch.trg.ids,
                          args_.label_smoothing);
}

Tensor Transformer::log_probabilities(const Batch& batch, Pass& pass) const {
  return ops::sum_by_sentence(
      ops::target_log_probs(follow(batch, pass), output_weight_, output_bias_, batch.trg.ids),
      Packing(batch.trg.offsets));
}

EncoderDecoder::Trace Transformer::trace(const Batch& batch, Pass& pass) const {
  const nn::Memory source = encode(batch.src, batch.sentence_ids, pass);
  const Tensor hidden = follow(source, batch, pass);
  return {source.states, hidden, ops::linear(hidden, output_weight_, output_bias_).log_softmax(1),
          args_.label_smoothing};
}

std::unique_ptr<Decoding> Transformer::start(const PackedIds& sources) const {
  Pass pass = Pass::evaluation();
  return std::make_unique<Hypotheses>(*this, encode(sources, {}, pass));
}

}  // namespace xtrain
