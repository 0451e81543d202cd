#include "xtrain/models/transformer.h"

#include <cmath>

#include "xtrain/base/log.h"
#include "xtrain/models/ctranslate2_export.h"
#include "xtrain/models/training_pairs.h"
#include "xtrain/models/transformer_core.h"

namespace xtrain {
namespace {

Shortlist kept_shortlist(const Model& model, int size, Context& context) {
  const std::string table =
      context.keep_unless_empty(".shortlist.txt", [&](const std::string& stored) {
        return Shortlist::learn(encoded_training_pairs(model, context), stored);
      });
  if (table.empty()) {
    throw InputError("{} has no shortlist: it is learnt from the pairs when training starts",
                     context.path());
  }
  return {table, static_cast<size_t>(size), model.trg_reader().vocab_size(),
          &model.src_reader() == &model.trg_reader()};
}

}  // namespace

nn::StackOptions Transformer::Args::stack_options(bool is_decoder) const {
  return {.layers = (is_decoder ? decoder_layers : encoder_layers).value_or(layers),
          .dim = dim,
          .heads = heads,
          .ff_dim = ff_dim ? *ff_dim : int64_t{4} * dim,
          .norm = norm,
          .activation = activation,
          .rotary = positions == Positions::rotary,
          .is_decoder = is_decoder,
          .dropout = dropout,
          .attention_dropout = attention_dropout,
          .activation_dropout = activation_dropout.value_or(dropout)};
}

void Transformer::Args::check(Problems& problems) const {
  if (dim % heads != 0) {
    problems.error("heads", fmt::format("dim ({}) must be a multiple of heads ({})", dim, heads));
  } else if (positions == Positions::rotary && dim / heads % 2 != 0) {
    problems.error("positions",
                   fmt::format("rotary positions need an even dim / heads, got {}", dim / heads));
  }
  if (lora_alpha && lora_rank == 0) problems.error("lora_alpha", "lora_alpha needs a lora_rank");
}

Transformer::Transformer(const Args& args, Context& context)
    : args_(args),
      src_reader_(context.build(args.src_reader)),
      trg_reader_(context.build(args.trg_reader)),
      inference_(context.build(args.inference)) {
  const bool has_adapters = args.lora_rank > 0;
  if (has_adapters && !context.has_saved_weights()) {
    throw InputError(
        "{}.lora_rank would freeze weights that were never trained; it is for a model that "
        "!LoadSerialized loads",
        context.path());
  }
  const auto stack = [&](const std::string& name, bool is_decoder) {
    nn::Place place{Scope(parameters(), name)};
    if (has_adapters) {
      place.adapters = {Scope(parameters("lora"), name), args.lora_rank,
                        nn::lora_scale(args.lora_rank, args.lora_alpha)};
    }
    return nn::TransformerStack(place, args.stack_options(is_decoder));
  };
  const auto table = [&](const std::string& name, const Reader& reader) {
    if (reader.vocab_size() == 0 || reader.reads_labels()) {
      throw InputError("{} needs readers of text with a vocab or a vocab_size", context.path());
    }
    // Variance 1 / dim: embeddings have variance 1 once scaled, and so have the first logits.
    return parameters().declare(name, {reader.vocab_size(), args.dim},
                                {.spread = std::sqrt(3.0 / args.dim)});
  };
  nn::TransformerStack encoder = stack("encoder", false);
  nn::TransformerStack decoder = stack("decoder", true);
  const TransformerEmbedding target{.words = table("trg_embedding", *trg_reader_),
                                    .adds_sinusoids = args.positions == Positions::sinusoidal,
                                    .dropout = args.dropout};
  TransformerEmbedding source = target;
  if (!args.tie_embeddings || src_reader_ != trg_reader_)
    source.words = table("src_embedding", *src_reader_);
  const Tensor output_weight =
      args.tie_embeddings ? target.words : table("output.weight", *trg_reader_);
  const Tensor output_bias = parameters().declare("output.bias", {trg_reader_->vocab_size()}, {});
  for (const auto& factor : src_reader_->factor_readers()) {
    source.factor_tables.push_back(
        table(fmt::format("factor_{}", source.factor_tables.size() + 1), *factor));
  }
  parameters().allocate(context.random());
  parameters("lora").mark_as_addition();
  for (auto& [name, group] : groups()) group.let_drop_layers(args.drops_layers);
  if (has_adapters) {
    parameters().freeze();
    parameters("lora").allocate(context.random());
  }
  core_ = std::make_unique<TransformerCore>(
      TransformerCore::Layers{
          .encoder = std::make_shared<TransformerEncoder>(std::move(source), std::move(encoder)),
          .target_embedding = target,
          .decoder = std::move(decoder),
          .output_weight = output_weight,
          .output_bias = output_bias},
      TransformerCore::Options{
          .target_vocab_size = trg_reader_->vocab_size(),
          .label_smoothing = args.label_smoothing,
          .r_drop = args.r_drop,
          .shortlist = args.has_shortlist()
                           ? std::optional(kept_shortlist(*this, args.shortlist, context))
                           : std::nullopt});
}

Transformer::~Transformer() = default;

Tensor Transformer::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  return core_->negative_log_likelihood(batch, pass);
}

Tensor Transformer::log_probabilities(const Batch& batch, Pass& pass) const {
  return core_->log_probabilities(batch, pass);
}

EncoderDecoder::Trace Transformer::trace(const Batch& batch, Pass& pass) const {
  return core_->trace(batch, pass);
}

std::unique_ptr<Decoding> Transformer::start(const PackedIds& sources) const {
  return core_->start(sources);
}

void Transformer::export_to(ExportFormat format, const Path& folder) {
  if (format != ExportFormat::ctranslate2)
    throw InputError("only a model that began as a published one can be exported to Transformers");
  if (args_.has_shortlist()) log::info("CTranslate2 will score all tokens, without the shortlist");
  export_to_ctranslate2(*this, folder);
}

}  // namespace xtrain
