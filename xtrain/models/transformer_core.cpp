#include "xtrain/models/transformer_core.h"

#include <cmath>
#include <numeric>

#include "xtrain/nn/device.h"
#include "xtrain/nn/listed_output.h"

namespace xtrain {

class TransformerCore::Hypotheses final : public Decoding {
 public:
  Hypotheses(const TransformerCore& core, const PackedIds& ids, const nn::Memory& source)
      : core_(core),
        ids_(ids),
        source_(source.states),
        cache_(core.layers_.decoder.start(source)) {}

  void allow_shortlists(const std::vector<bool>& rows) override {
    const Options& options = core_.options_;
    if (!options.shortlist) return;
    std::vector<Tokens> lists(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      list_of_row_.push_back(static_cast<int32_t>(i));
      if (rows[i]) {
        lists[i] = options.shortlist->for_source(ids_[i]);
      } else {
        lists[i].resize(options.target_vocab_size);
        std::iota(lists[i].begin(), lists[i].end(), 0);
      }
    }
    listed_.emplace(core_.layers_.output_weight, core_.layers_.output_bias, std::move(lists));
  }

  Tensor step(TokenSpan tokens) override {
    const Options& options = core_.options_;
    if (std::cmp_greater_equal(position_, options.positions)) {
      throw InputError("the search has gone past the {} positions of {}", options.positions,
                       options.name);
    }
    if (position_ > 0) {
      read(tokens);
    } else {
      for (const Token id : options.decoder_lead) read(Tokens(tokens.size(), id));
    }
    const Tensor all =
        listed_ ? listed_->log_probs(hidden_, list_of_row_)
                : ops::log_probs(hidden_, core_.layers_.output_weight, core_.layers_.output_bias);
    // Tokens may have been added to a shared table for the source alone.
    return all.size(1) > options.target_vocab_size ? all.slice(1, 0, options.target_vocab_size)
                                                   : all;
  }

  const Tensor* hidden() const override { return &hidden_; }
  const Tensor* source() const override { return &source_; }

  void reorder(std::span<const int32_t> parents) override {
    cache_.reorder(parents);
    if (!listed_) return;
    std::vector<int32_t> lists;
    for (const int32_t parent : parents) lists.push_back(list_of_row_.at(parent));
    list_of_row_ = std::move(lists);
  }

  std::vector<float> attention(int32_t row) const override {
    const Tensor weights = to_host(cache_.attention(row, core_.layers_.decoder.options().heads));
    return {span_of(weights).begin(), span_of(weights).end()};
  }

 private:
  void read(TokenSpan tokens) {
    const Layers& layers = core_.layers_;
    const Packing rows = Packing::at_position(std::ssize(tokens), position_++);
    Pass pass = Pass::evaluation();
    hidden_ = core_.scaled(
        layers.decoder.step(layers.target_embedding(tokens, rows, pass), rows, cache_));
  }

  const TransformerCore& core_;
  PackedIds ids_;
  Tensor source_;
  Tensor hidden_;
  nn::DecoderCache cache_;
  int32_t position_ = 0;
  std::optional<ops::ListedOutput> listed_;
  std::vector<int32_t> list_of_row_;
};

nn::Memory TransformerCore::encode(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                                   Pass& pass) const {
  const Packing rows(sources.offsets, sentence_ids);
  const Tensor states = layers_.encoder->states(sources, rows, 1, pass)[0];
  return {ops::drop(states, pass.dropout(layers_.output_dropout, rows)), rows};
}

Tensor TransformerCore::decoder_states(const nn::Memory& source, const Batch& batch,
                                       Pass& pass) const {
  Tokens ids;
  std::vector<int64_t> offsets{0};
  for (size_t i = 0; i < batch.size(); ++i) {
    ids.insert(ids.end(), options_.decoder_lead.begin(), options_.decoder_lead.end());
    ids.insert(ids.end(), batch.trg[i].begin(), batch.trg[i].end() - 1);
    offsets.push_back(std::ssize(ids));
  }
  const Packing rows(std::move(offsets), batch.sentence_ids);
  const Tensor states =
      layers_.decoder.forward(layers_.target_embedding(ids, rows, pass), rows, pass, &source);
  return ops::drop(states, pass.dropout(layers_.output_dropout, rows));
}

Tensor TransformerCore::scaled(const Tensor& states) const {
  return layers_.scales_output ? states.div(std::sqrt(states.size(1))) : states;
}

Tensor TransformerCore::output_inputs(const Batch& batch, Pass& pass) const {
  return output_inputs(encode(batch.src, batch.sentence_ids, pass), batch, pass);
}

Tensor TransformerCore::output_inputs(const nn::Memory& source, const Batch& batch,
                                      Pass& pass) const {
  const Tensor states = decoder_states(source, batch, pass);
  // Of the tokens in `decoder_lead`, only the last predicts a target token.
  const auto skipped = static_cast<int32_t>(options_.decoder_lead.size() - 1);
  if (skipped == 0) return scaled(states);
  std::vector<int32_t> rows;
  for (int32_t i = 0; i < std::ssize(batch); ++i) {
    while (std::ssize(rows) < batch.trg.offsets[i + 1])
      rows.push_back(static_cast<int32_t>(rows.size()) + ((i + 1) * skipped));
  }
  return scaled(ops::gather_rows(states, rows));
}

// The batch is run twice as one, with other dropout masks for its second half.
Tensor TransformerCore::r_drop_loss(const Batch& batch, Pass& pass) const {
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
  return ops::output_loss(ops::gather_rows(output_inputs(twice, pass), rows), layers_.output_weight,
                          layers_.output_bias, targets, options_.label_smoothing,
                          options_.r_drop / 2)
      .div(2);
}

Tensor TransformerCore::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  if (options_.r_drop > 0 && pass.is_training()) return r_drop_loss(batch, pass);
  return ops::output_loss(output_inputs(batch, pass), layers_.output_weight, layers_.output_bias,
                          batch.trg.ids, options_.label_smoothing);
}

Tensor TransformerCore::log_probabilities(const Batch& batch, Pass& pass) const {
  return ops::sum_by_sentence(
      ops::target_log_probs(output_inputs(batch, pass), layers_.output_weight, layers_.output_bias,
                            batch.trg.ids),
      Packing(batch.trg.offsets));
}

EncoderDecoder::Trace TransformerCore::trace(const Batch& batch, Pass& pass) const {
  const nn::Memory source = encode(batch.src, batch.sentence_ids, pass);
  const Tensor hidden = output_inputs(source, batch, pass);
  return {source.states, hidden, ops::log_probs(hidden, layers_.output_weight, layers_.output_bias),
          options_.label_smoothing, options_.r_drop};
}

std::unique_ptr<Decoding> TransformerCore::start(const PackedIds& sources) const {
  Pass pass = Pass::evaluation();
  return std::make_unique<Hypotheses>(*this, sources, encode(sources, {}, pass));
}

}  // namespace xtrain
