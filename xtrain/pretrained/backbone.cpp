#include "xtrain/pretrained/backbone.h"

#include <ATen/ops/cat.h>

#include <algorithm>
#include <cmath>

#include "xtrain/base/log.h"
#include "xtrain/nn/device.h"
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

Backbone::Entry Backbone::declare_entry(const Scope& scope) const {
  using enum hub::LayerOptions::Positions;
  const hub::Architecture& model = architecture();
  const hub::LayerOptions& family = model.family->layers;
  Entry entry;
  if (family.positions == learned) {
    entry.positions = scope.declare("positions", {model.positions, model.dim}, {});
  } else if (family.positions == sinusoidal) {
    entry.positions = ops::sinusoids(model.positions, model.dim, compute_device());
  }
  if (family.has_embedding_norm)
    entry.norm.emplace(scope / "norm", model.dim, stack_options(false).norm_kind);
  return entry;
}

void Backbone::declare_embeddings(Token added_tokens) {
  const hub::Architecture& model = architecture();
  const Scope scope(parameters("embeddings"));
  const int64_t size = model.vocab_size + added_tokens;
  words_ = scope.declare("words", {size, model.dim}, {});
  encoder_entry_ = declare_entry(scope / "encoder");
  behind_state_.push_back({&parameters("embeddings")});
  if (!model.decoder) return;
  decoder_entry_ = declare_entry(scope / "decoder");
  output_weight_ =
      model.ties_output ? words_ : scope.declare("output.weight", {size, model.dim}, {});
  if (!model.family->weights.output_bias.empty())
    output_bias_ = scope.declare("output.bias", {size}, {});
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
                        tuning.lora_alpha ? *tuning.lora_alpha / tuning.lora_rank : 2};
    }
    if (is_decoder) continue;
    behind_state_.push_back({&group});
    if (place.adapters) behind_state_.back().push_back(&parameters("lora"));
  }
  return {[&](int64_t layer) { return places[layer]; }, options};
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
  cache_ = StateCache(static_cast<size_t>(tuning.cache_mb) << 20);
  declare_embeddings(layout.added_tokens);
  if (!layout.learns_embeddings &&
      (tuning.freeze_embeddings || frozen_layers > 0 || tuning.lora_rank > 0))
    parameters("embeddings").freeze();
  encoder_ = declare_stack(false, frozen_layers, tuning);
  if (architecture().decoder) decoder_ = declare_stack(true, 0, tuning);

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

Tensor Backbone::embed(const Entry& entry, TokenSpan ids, const Packing& rows, Pass& pass) const {
  const hub::Architecture& model = architecture();
  Tensor x = model.scales_embeddings ? ops::embed(words_, ids, rows, false, {})
                                     : ops::look_up(words_, ids);
  if (entry.positions.defined()) {
    // Only a model of revision 1 is given more tokens than it has positions.
    Tokens places;
    for (const int32_t place : rows.positions())
      places.push_back(std::min(place, static_cast<Token>(model.positions - 1)));
    x = x.add(ops::look_up(entry.positions, places));
  }
  return ops::drop(entry.norm ? (*entry.norm)(x) : x, pass.dropout(rate(model.dropout), rows));
}

Tensor Backbone::drop_output(const Tensor& x, const Packing& rows, Pass& pass) const {
  if (!architecture().family->layers.drops_output) return x;
  return ops::drop(x, pass.dropout(rate(architecture().dropout), rows));
}

int64_t Backbone::fixed_states() const {
  const auto is_fixed = [](const auto& own) {
    return std::ranges::all_of(own, &ParameterGroup::frozen);
  };
  return std::ranges::find_if_not(behind_state_, is_fixed) - behind_state_.begin();
}

Tensor Backbone::compute_fixed_states(const PackedIds& sentences, int64_t first,
                                      int64_t end) const {
  const Packing rows(sentences.offsets);
  Pass pass = Pass::evaluation();
  std::vector states{embed(encoder_entry_, sentences.ids, rows, pass)};
  for (int64_t layer = 0; layer + 1 < end; ++layer)
    states.push_back(encoder_->forward_layer(layer, states.back(), rows, pass));
  return at::cat(at::TensorList(states).slice(first), 1);
}

std::vector<Tensor> Backbone::encoder_states(const PackedIds& sentences, const Packing& rows,
                                             int64_t count, Pass& pass) const {
  const int64_t all = std::ssize(behind_state_);
  const int64_t fixed = pass.is_training() ? fixed_states() : 0;
  std::vector<Tensor> states;
  if (fixed > 1) {
    const int64_t first = std::min(all - count, fixed - 1);
    const auto compute = [&](const PackedIds& unknown) {
      return compute_fixed_states(unknown, first, fixed);
    };
    states = cache_.states(sentences, compute).chunk(fixed - first, 1);
  } else {
    states.push_back(embed(encoder_entry_, sentences.ids, rows, pass));
  }
  for (int64_t layer = std::max<int64_t>(fixed, 1) - 1; layer + 1 < all; ++layer) {
    states.push_back(encoder_->forward_layer(layer, states.back().contiguous(), rows, pass));
    if (std::ssize(states) > count) states.erase(states.begin());
  }
  return states;
}

}  // namespace xtrain
