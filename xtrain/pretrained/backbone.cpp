#include "xtrain/pretrained/backbone.h"

#include "xtrain/base/log.h"
#include "xtrain/nn/device.h"
#include "xtrain/pretrained/caching_encoder.h"
#include "xtrain/pretrained/published_weights.h"

namespace xtrain {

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
      .rotary = false,
      .is_decoder = is_decoder,
      .dropout = rate(model.dropout),
      .attention_dropout = rate(model.attention_dropout),
      .activation_dropout = rate(model.activation_dropout),
      .head_dim = model.head_dim,
      .norm_kind = {.epsilon = static_cast<float>(model.norm_epsilon), .centred = !family.rms_norm},
      .bias = family.has_biases ? nn::Bias::with : nn::Bias::without};
  if (!family.scales_attention) options.score_scale = 1;
  if (family.positions == hub::LayerOptions::Positions::relative)
    options.distances = {model.distance_buckets, model.farthest_distance};
  return options;
}

TransformerEmbedding Backbone::declare_embedding(const Scope& scope, const Tensor& words) const {
  using enum hub::LayerOptions::Positions;
  const hub::Architecture& model = architecture();
  const hub::LayerOptions& family = model.family->layers;
  TransformerEmbedding embedding{
      .words = words, .is_scaled = model.scales_embeddings, .dropout = rate(model.dropout)};
  if (family.positions == learned) {
    embedding.positions = scope.declare("positions", {model.positions, model.dim}, {});
  } else if (family.positions == sinusoidal) {
    embedding.positions =
        ops::sinusoids(model.positions, model.dim, compute_device()).narrow(0, 0, model.positions);
  }
  if (family.has_embedding_norm)
    embedding.norm.emplace(scope / "norm", model.dim, stack_options(false).norm_kind);
  return embedding;
}

nn::TransformerStack Backbone::declare_stack(bool is_decoder, int64_t frozen_layers,
                                             const TuningArgs& tuning) {
  const nn::StackOptions options = stack_options(is_decoder);
  std::vector<nn::Place> places;
  for (int64_t layer = 0; layer < options.layers; ++layer) {
    const std::string part = fmt::format("{}.{}", is_decoder ? "decoder" : "encoder", layer);
    ParameterGroup& group = parameters(part);
    nn::Place& place = places.emplace_back(Scope(group));
    if (layer < frozen_layers || tuning.lora_rank > 0) group.freeze();
    if (layer >= frozen_layers && tuning.lora_rank > 0) {
      place.adapters = {Scope(parameters("lora"), part), tuning.lora_rank,
                        nn::lora_scale(tuning.lora_rank, tuning.lora_alpha)};
    }
  }
  return {[&](int64_t layer) { return places[layer]; }, options};
}

void Backbone::declare_encoder(const Tensor& words, int64_t frozen_layers,
                               const TuningArgs& tuning) {
  TransformerEmbedding embedding =
      declare_embedding(Scope(parameters("embeddings"), "encoder"), words);
  CachingEncoder::GroupsByState groups{{&parameters("embeddings")}};
  for (int64_t layer = 0; layer < architecture().encoder.layers; ++layer) {
    groups.push_back({&parameters(fmt::format("encoder.{}", layer))});
    if (layer >= frozen_layers && tuning.lora_rank > 0)
      groups.back().push_back(&parameters("lora"));
  }
  encoder_ = std::make_shared<CachingEncoder>(
      std::move(embedding), declare_stack(false, frozen_layers, tuning), std::move(groups),
      static_cast<size_t>(tuning.cache_mb) << 20);
}

void Backbone::declare_decoder(const Tensor& words, int64_t vocab_size, const TuningArgs& tuning) {
  const hub::Architecture& model = architecture();
  const Scope scope(parameters("embeddings"));
  layers_ = {.encoder = encoder_,
             .target_embedding = declare_embedding(scope / "decoder", words),
             .decoder = declare_stack(true, 0, tuning),
             .output_weight = model.ties_output
                                  ? words
                                  : scope.declare("output.weight", {vocab_size, model.dim}, {}),
             .output_bias = model.family->weights.output_bias.empty()
                                ? Tensor()
                                : scope.declare("output.bias", {vocab_size}, {}),
             .output_dropout = model.family->layers.drops_output ? rate(model.dropout) : 0,
             .scales_output = model.scales_output};
}

void Backbone::assemble(const Layout& layout, Context& context,
                        const std::function<void()>& adjust) {
  const TuningArgs& tuning = layout.tuning;
  const int64_t layers = architecture().encoder.layers;
  if (tuning.frozen_layers > layers) {
    throw InputError("{}.frozen_layers is {}, but the encoder of {} has {}", context.path(),
                     tuning.frozen_layers, source_.name(), layers);
  }
  const int64_t frozen_layers = layout.freeze_encoder ? layers : tuning.frozen_layers;
  dropout_ = tuning.dropout;
  const int64_t vocab_size = architecture().vocab_size + layout.added_tokens;
  const Tensor words =
      parameters("embeddings").declare("words", {vocab_size, architecture().dim}, {});
  if (!layout.learns_embeddings &&
      (tuning.freeze_embeddings || frozen_layers > 0 || tuning.lora_rank > 0))
    parameters("embeddings").freeze();
  declare_encoder(words, frozen_layers, tuning);
  if (architecture().decoder) declare_decoder(words, vocab_size, tuning);

  parameters("lora").mark_as_addition();
  if (tuning.lora_rank > 0 && parameters("lora").parameters().empty())
    throw InputError("{}: frozen_layers leaves no layer for lora_rank", context.path());

  for (auto& [part, group] : groups()) {
    if (part.empty() || part == "lora") {
      group.allocate(context.random());
    } else {
      group.allocate_zeros();
      group.set_owners_factor(layout.rate_factor);
    }
  }
  if (context.has_saved_weights()) return;
  try {
    load_published_weights();
    if (adjust) adjust();
  } catch (const Error&) {
    if (!context.is_saved()) throw;
    missing_weights_ = std::current_exception();
  }
}

void Backbone::load_published_weights() {
  const WeightFiles files(source_.repository(), architecture().family->weights.prefixes);
  expect_no_further_layers(files, architecture(), source_.name());
  log::info("Loading from {}", source_.name());
  for (const auto& [part, group] : groups()) {
    if (!part.empty() && part != "lora") load_published_group(files, architecture(), part, group);
  }
}

void Backbone::exchange(const State& state) {
  if (state.restoring()) missing_weights_ = nullptr;
  if (missing_weights_) std::rethrow_exception(missing_weights_);
}

}  // namespace xtrain
