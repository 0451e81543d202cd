#include "xtrain/pretrained/backbone.h"

#include <fmt/ranges.h>

#include "xtrain/base/log.h"
#include "xtrain/nn/device.h"
#include "xtrain/pretrained/caching_encoder.h"
#include "xtrain/pretrained/published_weights.h"

namespace xtrain {
namespace {

// For a group, or the name of a parameter in one.
bool is_published_part(std::string_view name) {
  return name.starts_with("embeddings") || name.starts_with("encoder.") ||
         name.starts_with("decoder.");
}

}  // namespace

void TuningArgs::check(Problems& problems) const {
  if (lora_alpha && lora_rank == 0) problems.error("lora_alpha", "lora_alpha needs a lora_rank");
}

nn::StackOptions Backbone::stack_options(bool is_decoder) const {
  const hub::Architecture& model = architecture();
  const hub::Architecture::Stack stack = is_decoder ? model.decoder.value() : model.encoder;
  const hub::LayerOptions& family = model.family->layers;
  nn::StackOptions options{
      .layers = stack.layers,
      .dim = model.dim,
      .heads = stack.heads,
      .ff_dim = stack.ff_dim,
      .norm = family.pre_norm ? nn::NormPlace::pre : nn::NormPlace::post,
      .activation = model.activation,
      .rotary = model.rotary.has_value(),
      .is_decoder = is_decoder,
      .dropout = rate(model.dropout),
      .attention_dropout = rate(model.attention_dropout),
      .activation_dropout = rate(model.activation_dropout),
      .head_dim = model.head_dim,
      .norm_kind = {.epsilon = static_cast<float>(model.norm_epsilon), .centred = !family.rms_norm},
      .bias = family.has_biases ? nn::Bias::with : nn::Bias::without,
      .input_is_normalised = !family.first_layer_has_norm,
      .recomputes = tuning_.recompute};
  if (!family.scales_attention) options.score_scale = 1;
  if (family.positions == hub::LayerOptions::Positions::relative)
    options.distances = {model.distance_buckets, model.farthest_distance};
  if (model.rotary) {
    options.rotary_base = model.rotary->global_base;
    options.local = {model.rotary->is_local, model.rotary->reach, model.rotary->local_base};
  }
  return options;
}

TransformerEmbedding Backbone::declare_embedding(const Scope& scope, const Tensor& words) const {
  const hub::Architecture& model = architecture();
  const hub::LayerOptions& family = model.family->layers;
  TransformerEmbedding embedding{
      .words = words, .is_scaled = model.scales_embeddings, .dropout = rate(model.dropout)};
  if (family.positions == hub::LayerOptions::Positions::learned) {
    embedding.positions = scope.declare("positions", {model.positions, model.embedding_dim}, {});
  } else if (const Tensor fixed = fixed_positions(model); fixed.defined()) {
    embedding.positions = to_device(fixed);
  }
  const nn::StackOptions options = stack_options(false);
  if (family.has_embedding_norm)
    embedding.norm.emplace(scope / "norm", model.embedding_dim, options.norm_kind, options.bias);
  if (model.embedding_dim != model.dim)
    embedding.projection.emplace(scope / "projection", model.embedding_dim, model.dim);
  return embedding;
}

ParameterGroup& Backbone::published_group(const std::string& part, bool is_frozen) {
  ParameterGroup& group = parameters(part);
  group.memory_notes().advice = memory_advice();
  if (is_frozen) group.freeze();
  if (is_frozen && tuning_.frozen_precision == FrozenPrecision::bfloat16) group.keep_in_bfloat16();
  return group;
}

std::string Backbone::memory_advice() const {
  constexpr int kEnoughTokens = 64'000;
  std::vector<std::string> settings;
  if (tuning_.lora_rank == 0) settings.emplace_back("`lora_rank: 16`");
  if (tuning_.frozen_precision == FrozenPrecision::float32)
    settings.emplace_back("`frozen_precision: bfloat16`");
  if (architecture().vocab_size > 1.1 * kEnoughTokens)
    settings.push_back(fmt::format("`vocab_size: {}`", kEnoughTokens));
  return settings.empty()
             ? ""
             : fmt::format("give the pretrained model {}", fmt::join(settings, " and "));
}

nn::TransformerStack Backbone::declare_stack(bool is_decoder, int64_t frozen_layers) {
  const nn::StackOptions options = stack_options(is_decoder);
  std::vector<nn::Place> places;
  for (int64_t layer = 0; layer < options.layers; ++layer) {
    const std::string part = fmt::format("{}.{}", is_decoder ? "decoder" : "encoder", layer);
    nn::Place& place = places.emplace_back(
        Scope(published_group(part, layer < frozen_layers || tuning_.lora_rank > 0)));
    if (layer >= frozen_layers && tuning_.lora_rank > 0) {
      place.adapters = {Scope(parameters("lora"), part), tuning_.lora_rank,
                        nn::lora_scale(tuning_.lora_rank, tuning_.lora_alpha)};
    }
  }
  return {[&](int64_t layer) { return places[layer]; }, options};
}

void Backbone::declare_encoder(const Tensor& words, int64_t frozen_layers) {
  TransformerEmbedding embedding =
      declare_embedding(Scope(parameters("embeddings"), "encoder"), words);
  CachingEncoder::GroupsByState groups{{&parameters("embeddings")}};
  for (int64_t layer = 0; layer < architecture().encoder.layers; ++layer) {
    groups.push_back({&parameters(fmt::format("encoder.{}", layer))});
    if (layer >= frozen_layers && tuning_.lora_rank > 0)
      groups.back().push_back(&parameters("lora"));
  }
  encoder_ = std::make_shared<CachingEncoder>(
      std::move(embedding), declare_stack(false, frozen_layers), std::move(groups),
      static_cast<size_t>(tuning_.cache_mb) << 20);
}

void Backbone::declare_decoder(const Tensor& words, int64_t vocab_size) {
  const hub::Architecture& model = architecture();
  const Scope scope(parameters("embeddings"));
  parameters("embeddings").memory_notes().output_weights = vocab_size * model.dim;
  layers_ = {.encoder = encoder_,
             .target_embedding = declare_embedding(scope / "decoder", words),
             .decoder = declare_stack(true, 0),
             .output_weight = model.ties_output
                                  ? words
                                  : scope.declare("output.weight", {vocab_size, model.dim}, {}),
             .output_bias = model.family->weights.output_bias.empty()
                                ? Tensor()
                                : scope.declare("output.bias", {vocab_size}, {}),
             .output_dropout = model.family->layers.drops_output ? rate(model.dropout) : 0,
             .scales_output = model.scales_output};
}

void Backbone::allocate(double rate_factor, const Context& context) {
  double bytes = 0;
  for (const auto& [part, group] : groups()) bytes += group.weight_bytes();
  if (compute_device().is_cpu())
    require_memory(bytes, "the weights", available_memory(), memory_advice());
  for (auto& [part, group] : groups()) {
    if (is_published_part(part)) {
      group.allocate_zeros();
      group.set_owners_factor(rate_factor);
    } else {
      group.allocate(context.random());
    }
  }
}

void Backbone::assemble(const Layout& layout, Context& context,
                        const std::function<void(const WeightFiles&)>& adjust) {
  tuning_ = layout.tuning;
  const int64_t layers = architecture().encoder.layers;
  if (tuning_.frozen_layers > layers) {
    throw InputError("{}.frozen_layers is {}, but the encoder of {} has {}", context.path(),
                     tuning_.frozen_layers, source_.name(), layers);
  }
  const int64_t frozen_layers = layout.freeze_encoder ? layers : tuning_.frozen_layers;
  const int64_t vocab_size = architecture().vocab_size + layout.added_tokens;
  const bool freezes_embeddings =
      !layout.learns_embeddings &&
      (tuning_.freeze_embeddings || frozen_layers > 0 || tuning_.lora_rank > 0);
  if (tuning_.frozen_precision != FrozenPrecision::float32 && !freezes_embeddings &&
      frozen_layers == 0 && tuning_.lora_rank == 0)
    log::warn("{}.frozen_precision has no effect, since the model freezes nothing", context.path());
  const Tensor words = published_group("embeddings", freezes_embeddings)
                           .declare("words", {vocab_size, architecture().embedding_dim}, {});
  declare_encoder(words, frozen_layers);
  if (architecture().decoder) declare_decoder(words, vocab_size);

  parameters("lora").mark_as_addition();
  if (tuning_.lora_rank > 0 && parameters("lora").parameters().empty())
    throw InputError("{}: frozen_layers leaves no layer for lora_rank", context.path());
  allocate(layout.rate_factor, context);
  if (context.has_saved_weights()) return;
  try {
    const WeightFiles files(source_.repository(), architecture().family->weights.prefixes);
    expect_no_further_layers(files, source_);
    log::info("Loading from {}", source_.name());
    for (const auto& [part, group] : groups()) {
      if (is_published_part(part)) load_published_group(files, source_, part, group);
    }
    if (adjust) adjust(files);
  } catch (const Error&) {
    if (!context.is_saved()) throw;
    missing_weights_ = std::current_exception();
  }
}

Publication Backbone::publication() {
  Publication all{
      .source = source_.name(), .files = source_.files(), .stacks = {stack_options(false)}};
  if (architecture().decoder) all.stacks.push_back(stack_options(true));
  for (auto& [name, weight] :
       merged_weights(*this, nn::lora_scale(tuning_.lora_rank, tuning_.lora_alpha)))
    (is_published_part(name) ? all.weights : all.head)[name] = std::move(weight);
  return all;
}

void Backbone::export_to(ExportFormat format, const Path& folder) {
  const Publication all = publication();
  format == ExportFormat::transformers ? save_for_transformers(all, folder)
                                       : save_for_ctranslate2(all, folder);
  for (const std::string& remark : all.remarks) log::info("{}", remark);
}

void Backbone::exchange(const State& state) {
  if (state.restoring()) missing_weights_ = nullptr;
  if (missing_weights_) std::rethrow_exception(missing_weights_);
}

}  // namespace xtrain
