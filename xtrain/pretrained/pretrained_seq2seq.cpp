#include "xtrain/pretrained/pretrained_seq2seq.h"

#include <cmath>

#include "xtrain/nn/device.h"
#include "xtrain/pretrained/graph_reader.h"
#include "xtrain/pretrained/pretrained_encoder.h"

namespace xtrain {
namespace {

std::unique_ptr<PretrainedTextReader> pretrained_reader(const PretrainedSource& source,
                                                        hub::Side side, const std::string& prefix,
                                                        const std::shared_ptr<Reader>& records,
                                                        const LabelSet& added) {
  if (const auto graphs = std::dynamic_pointer_cast<AmrReader>(records)) {
    if (added.size() == 0) {
      throw InputError(
          "a model that was saved without an !AmrReader has no tokens for graphs; start from {} "
          "itself",
          source.name());
    }
    return std::make_unique<PretrainedGraphReader>(source, side, prefix, graphs, added);
  }
  return std::make_unique<PretrainedTextReader>(source, side, prefix, records);
}

// They are kept with the model, not its reader: a loaded model's embeddings outlive a replaced one.
LabelSet added_tokens(const PretrainedSeq2Seq::Args& args, Context& context) {
  return {context, "added", [&] {
            for (const auto& reader :
                 {context.build(args.src_reader), context.build(args.trg_reader)}) {
              if (const auto graphs = std::dynamic_pointer_cast<AmrReader>(reader))
                return PretrainedGraphReader::tokens_to_add(*graphs);
            }
            return std::vector<std::string>();
          }};
}

}  // namespace

class PretrainedSeq2Seq::Hypotheses final : public Decoding {
 public:
  Hypotheses(const PretrainedSeq2Seq& model, const nn::Memory& source)
      : model_(model), cache_(model.decoder().start(source)) {}

  Tensor step(TokenSpan tokens) override {
    Tensor states;
    if (position_ > 0) {
      states = read(tokens);
    } else {
      for (const Token id : model_.decoder_lead_) states = read(Tokens(tokens.size(), id));
    }
    const Tensor log_probs =
        ops::log_probs(model_.scaled(states), model_.output_weight(), model_.output_bias());
    // Tokens may have been added for the source alone.
    return log_probs.slice(1, 0, model_.trg_reader_->vocab_size());
  }

  void reorder(std::span<const int32_t> parents) override { cache_.reorder(parents); }

  std::vector<float> attention(int32_t row) const override {
    const Tensor weights = to_host(cache_.attention(row, model_.decoder().options().heads));
    return {span_of(weights).begin(), span_of(weights).end()};
  }

 private:
  Tensor read(TokenSpan tokens) {
    const Packing rows = Packing::at_position(std::ssize(tokens), position_++);
    Pass pass = Pass::evaluation();
    return model_.decoder().step(model_.decoder_input(tokens, rows, pass), rows, cache_);
  }

  const PretrainedSeq2Seq& model_;
  nn::DecoderCache cache_;
  int32_t position_ = 0;
};

void PretrainedSeq2Seq::Args::check(Problems& problems) const {
  int graph_readers = 0;
  for (const auto& [name, reader] :
       {std::pair{"src_reader", &src_reader}, {"trg_reader", &trg_reader}}) {
    if (reader->args_if<AmrReader>() != nullptr) {
      ++graph_readers;
    } else if (const auto* sentences = reader->args_if<AmrSentenceReader>()) {
      if (sentences->files.min_count != AmrFiles{}.min_count)
        problems.warn(name, "min_count has no effect: the model's tokenizer spells the sentences");
    } else if (*reader) {
      problems.error(
          name,
          fmt::format("a pretrained model reads text with its own tokenizer; remove {}", name));
    }
  }
  if (inference.tag() == "AmrInference" && trg_reader.args_if<AmrReader>() == nullptr)
    problems.error("inference", "!AmrInference needs `trg_reader: !AmrReader {}`");
  if (graph_readers > 1) problems.error("trg_reader", "only one side can be an !AmrReader");
  if (graph_readers > 0 && tuning.freeze_embeddings) {
    problems.error("freeze_embeddings",
                   "a graph's brackets and roles are new tokens, whose embeddings must learn");
  }
  if (freeze_encoder && tuning.frozen_layers > 0)
    problems.error("frozen_layers", "freeze_encoder already freezes all layers");
}

PretrainedSeq2Seq::PretrainedSeq2Seq(const Args& args, Context& context)
    : Backbone(args.source, PretrainedSource::Kind::seq2seq, context),
      label_smoothing_(args.label_smoothing),
      added_(added_tokens(args, context)),
      src_reader_(pretrained_reader(source(), hub::Side::source, args.prefix,
                                    context.build(args.src_reader), added_)),
      trg_reader_(pretrained_reader(source(), hub::Side::target, "", context.build(args.trg_reader),
                                    added_)),
      inference_(context.build(args.inference)) {
  const Renumbering& numbers = trg_reader_->numbers();
  decoder_lead_.push_back(numbers.own(architecture().decoder_start));
  if (const auto opening = trg_reader_->tokenizer().opening())
    decoder_lead_.push_back(numbers.own(*opening));
  assemble(
      {.tuning = args.tuning, .freeze_encoder = args.freeze_encoder, .added_tokens = added_.size()},
      context, [&] { adapt_tables(); });
}

void PretrainedSeq2Seq::adapt_tables() const {
  const Token published = architecture().vocab_size;
  Tokens moved;
  for (Token id = 0; id < published; ++id) {
    if (trg_reader_->numbers().published(id) != id) moved.push_back(id);
  }
  const auto* graphs = dynamic_cast<const PretrainedGraphReader*>(
      src_reader_->vocab_size() > published ? src_reader_.get() : trg_reader_.get());
  for (const Tensor& table :
       {words(), architecture().ties_output ? Tensor() : output_weight(), output_bias()}) {
    if (!table.defined()) continue;
    const Tensor rows = ops::gather_rows(table, moved);
    for (int64_t i = 0; const Token id : moved)
      table[trg_reader_->numbers().own(id)].copy_(rows[i++]);
    for (Token id = published; graphs != nullptr && id < graphs->vocab_size(); ++id) {
      if (const Tokens like = graphs->likeness_of(id); !like.empty())
        table[id].copy_(ops::gather_rows(table, like).mean(0));
    }
  }
}

nn::Memory PretrainedSeq2Seq::encode(const PackedIds& sources,
                                     std::span<const uint64_t> sentence_ids, Pass& pass) const {
  const Packing rows(sources.offsets, sentence_ids);
  return {drop_output(encoder_states(sources, rows, 1, pass)[0], rows, pass), rows};
}

Tensor PretrainedSeq2Seq::decoder_states(const Batch& batch, Pass& pass) const {
  const nn::Memory source = encode(batch.src, batch.sentence_ids, pass);
  PackedIds inputs;
  for (size_t i = 0; i < batch.size(); ++i) {
    Tokens own = decoder_lead_;
    own.insert(own.end(), batch.trg[i].begin(), batch.trg[i].end() - 1);
    inputs.add(own);
  }
  const Packing rows(inputs.offsets, batch.sentence_ids);
  return drop_output(decoder().forward(decoder_input(inputs.ids, rows, pass), rows, pass, &source),
                     rows, pass);
}

Tensor PretrainedSeq2Seq::scaled(const Tensor& states) const {
  return architecture().scales_output ? states.div(std::sqrt(architecture().dim)) : states;
}

Tensor PretrainedSeq2Seq::follow(const Batch& batch, Pass& pass) const {
  const Tensor states = decoder_states(batch, pass);
  const auto skipped = static_cast<int32_t>(decoder_lead_.size() - 1);
  if (skipped == 0) return scaled(states);
  std::vector<int32_t> rows;
  for (int32_t i = 0; i < std::ssize(batch); ++i) {
    while (std::ssize(rows) < batch.trg.offsets[i + 1])
      rows.push_back(static_cast<int32_t>(rows.size()) + ((i + 1) * skipped));
  }
  return scaled(ops::gather_rows(states, rows));
}

Tensor PretrainedSeq2Seq::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  return ops::output_loss(follow(batch, pass), output_weight(), output_bias(), batch.trg.ids,
                          label_smoothing_);
}

Tensor PretrainedSeq2Seq::log_probabilities(const Batch& batch, Pass& pass) const {
  return ops::sum_by_sentence(
      ops::target_log_probs(follow(batch, pass), output_weight(), output_bias(), batch.trg.ids),
      Packing(batch.trg.offsets));
}

std::unique_ptr<Decoding> PretrainedSeq2Seq::start(const PackedIds& sources) const {
  Pass pass = Pass::evaluation();
  return std::make_unique<Hypotheses>(*this, encode(sources, {}, pass));
}

void register_pretrained(Registry& registry) {
  registry.add<PretrainedEncoder>();
  registry.add<PretrainedSeq2Seq>();
}

}  // namespace xtrain
