#include "xtrain/pretrained/pretrained_encoder.h"

#include <ATen/ops/tensor.h>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/pretrained/windows.h"

namespace xtrain {

// The subword windows that the model reads, and how their rows are pooled into those of a
// SentenceBatch.
struct PretrainedEncoder::Subwords {
  PackedIds windows;
  std::vector<uint64_t> window_ids;
  std::vector<int32_t> from_rows;
  std::vector<int32_t> to_rows;
  std::vector<float> shares;
  int32_t filled_rows = 0;

  void add_row(std::span<const int32_t> own) {
    from_rows.insert(from_rows.end(), own.begin(), own.end());
    to_rows.resize(from_rows.size(), filled_rows++);
    shares.resize(from_rows.size(), 1 / static_cast<float>(own.size()));
  }
};

void PretrainedEncoder::Args::check(Problems& problems) const {
  if (freeze && (tuning.lora_rank > 0 || tuning.frozen_layers > 0)) {
    problems.error("freeze", "freeze leaves nothing for lora_rank or frozen_layers to do");
  }
  if (!tuning.freeze_embeddings && (freeze || tuning.lora_rank > 0 || tuning.frozen_layers > 0)) {
    problems.warn("freeze_embeddings",
                  "freeze, frozen_layers and lora_rank each freeze the embeddings too");
  }
  if (freeze && tuning.dropout) problems.warn("dropout", "frozen layers have no dropout");
  if ((freeze || tuning.lora_rank > 0) && rate_factor != Args{}.rate_factor) {
    problems.warn("rate_factor",
                  "rate_factor has no effect while the published weights are frozen");
  }
}

PretrainedEncoder::PretrainedEncoder(const Args& args, Context& context)
    : Backbone(args.source, PretrainedSource::Kind::encoder, context),
      pooling_(args.pooling),
      folding_(folding_at(context.revision(kFoldingRevision))),
      tokenizer_(source().tokenizer(hub::Side::source)),
      mixed_layers_(args.mixed_layers.value_or(architecture().encoder.layers + 1)),
      window_(args.window.value_or(architecture().positions)) {
  const auto expect_at_most = [&](const char* name, int64_t value, int64_t most) {
    if (value <= most) return;
    throw InputError("{}.{} is {}, but {} allows at most {}", context.path(), name, value,
                     source().name(), most);
  };
  expect_at_most("mixed_layers", mixed_layers_, architecture().encoder.layers + 1);
  expect_at_most("window", window_, architecture().positions);
  if (!tokenizer_->opening())
    throw InputError("{}: its tokenizer has no token to begin a sentence", source().name());
  if (mixed_layers_ > 1) {
    mix_ = parameters().declare("mix.weight", {mixed_layers_}, {});
    mix_scale_ = parameters().declare("mix.scale", {1}, {.centre = 1});
  }
  assemble({.tuning = args.tuning, .freeze_encoder = args.freeze, .rate_factor = args.rate_factor},
           context);
}

Tensor PretrainedEncoder::mixed_states(const PackedIds& sentences, const Packing& rows,
                                       Pass& pass) const {
  const std::vector<Tensor> states = encoder_states(sentences, rows, mixed_layers_, pass);
  if (mixed_layers_ == 1) return states[0];
  const std::vector<Tensor> weights = mix_.softmax(0).mul(mix_scale_).unbind();
  Tensor mixed = states[0].mul(weights[0]);
  for (size_t i = 1; i < states.size(); ++i) mixed = mixed.addcmul(states[i], weights[i]);
  return mixed;
}

void PretrainedEncoder::add_sentence(const Sentence& sentence, Subwords& subwords) const {
  PackedIds words;
  for (size_t word = 0; word < sentence.size(); ++word) {
    Tokens ids = tokenizer_->encode_word(folded(sentence.get(word, "form"), folding_));
    std::ranges::replace_if(
        ids, [&](Token id) { return id >= architecture().vocab_size; }, tokenizer_->unknown());
    words.add(ids.empty() ? Tokens{tokenizer_->unknown()} : ids);
  }
  const auto next_row = [&] { return static_cast<int32_t>(subwords.windows.ids.size()); };
  subwords.add_row(std::array{next_row()});  // The opening token stands for the root.
  std::vector<int32_t> rows;
  for (const Window& window : slide_windows(words.ids.size(), window_ - 2)) {
    for (size_t i = window.own_begin; i < window.own_end; ++i)
      rows.push_back(next_row() + static_cast<int32_t>(1 + i - window.begin));
    Tokens framed{tokenizer_->opening().value()};
    std::ranges::copy(TokenSpan(words.ids).subspan(window.begin, window.end - window.begin),
                      std::back_inserter(framed));
    framed.push_back(tokenizer_->closing());
    subwords.windows.add(framed);
  }
  for (size_t word = 0; word < words.size(); ++word) {
    const auto own = std::span(rows).subspan(words.offsets[word], words[word].size());
    if (pooling_ == SubwordPooling::mean) {
      subwords.add_row(own);
    } else {
      subwords.add_row(pooling_ == SubwordPooling::first ? own.first(1) : own.last(1));
    }
  }
}

Tensor PretrainedEncoder::encode(SentenceBatch& batch) const {
  Subwords subwords;
  for (int64_t i = 0; const Sentence& sentence : batch.sentences()) {
    add_sentence(sentence, subwords);
    uint64_t id = uint64_t{batch.rows().sentence_key(i++)} << 32;
    while (subwords.window_ids.size() < subwords.windows.size())
      subwords.window_ids.push_back(id++);
  }
  const Packing rows(subwords.windows.offsets, subwords.window_ids);
  const Tensor parts =
      ops::gather_rows(mixed_states(subwords.windows, rows, batch.pass()), subwords.from_rows)
          .mul(to_device(at::tensor(subwords.shares, at::kFloat)).unsqueeze(1));
  return parts.new_zeros({subwords.filled_rows, dim()})
      .index_add(0, ops::index_tensor(subwords.to_rows, parts), parts);
}

}  // namespace xtrain
