#include "xtrain/pretrained/word_backbone.h"

#include <ATen/ops/tensor.h>

#include <nlohmann/json.hpp>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/pretrained/windows.h"

namespace xtrain {

// The subword windows that the model reads, and how their rows are pooled into those of a
// SentenceBatch.
struct WordBackbone::Subwords {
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

WordBackbone::WordBackbone(const SourceArgs& source, SubwordPooling pooling,
                           std::optional<int> window, Context& context)
    : Backbone(source, PretrainedSource::Kind::encoder, context),
      pooling_(pooling),
      folding_(folding_at(context.revision(kFoldingRevision))),
      tokenizer_(this->source().tokenizer(hub::Side::source)),
      window_(window.value_or(architecture().positions)) {
  expect_at_most("window", window_, architecture().positions, context);
  if (!tokenizer_->opening())
    throw InputError("{}: its tokenizer has no token to begin a sentence", source.source);
}

void WordBackbone::check_freezing(const TuningArgs& tuning, bool freezes_all, double rate_factor,
                                  Problems& problems) {
  if (!tuning.freeze_embeddings &&
      (freezes_all || tuning.lora_rank > 0 || tuning.frozen_layers > 0)) {
    problems.warn("freeze_embeddings",
                  "freeze, frozen_layers and lora_rank each freeze the embeddings too");
  }
  if ((freezes_all || tuning.lora_rank > 0) && rate_factor != kUsualRateFactor) {
    problems.warn("rate_factor",
                  "rate_factor has no effect while the published weights are frozen");
  }
}

void WordBackbone::expect_at_most(const char* argument, int64_t value, int64_t most,
                                  const Context& context) const {
  if (value <= most) return;
  throw InputError("{}.{} is {}, but {} allows at most {}", context.path(), argument, value,
                   source().name(), most);
}

void WordBackbone::add_sentence(const Sentence& sentence, Subwords& subwords) const {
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

Tensor WordBackbone::word_states(SentenceBatch& batch) const {
  Subwords subwords;
  for (int64_t i = 0; const Sentence& sentence : batch.sentences()) {
    add_sentence(sentence, subwords);
    uint64_t id = uint64_t{batch.rows().sentence_key(i++)} << 32;
    while (subwords.window_ids.size() < subwords.windows.size())
      subwords.window_ids.push_back(id++);
  }
  const Packing rows(subwords.windows.offsets, subwords.window_ids);
  const Tensor parts =
      ops::gather_rows(subword_states(subwords.windows, rows, batch.pass()), subwords.from_rows)
          .mul(to_device(at::tensor(subwords.shares, at::kFloat)).unsqueeze(1));
  return parts.new_zeros({subwords.filled_rows, parts.size(1)})
      .index_add(0, ops::index_tensor(subwords.to_rows, parts), parts);
}

Publication WordBackbone::publication() {
  Publication all = Backbone::publication();
  // Byte-level BPE needs this to split a list of words as xtrain does.
  const bool keeps_spaces = tokenizer_->encode_word("a") != tokenizer_->encode("a");
  all.edit("tokenizer_config.json", [&](nlohmann::json& config) {
    if (keeps_spaces) config["add_prefix_space"] = true;
  });
  if (keeps_spaces && all.files.contains("tokenizer.json")) {
    all.edit("tokenizer.json", [](nlohmann::json& tokenizer) {
      tokenizer["pre_tokenizer"]["add_prefix_space"] = true;
    });
  }
  return all;
}

}  // namespace xtrain
