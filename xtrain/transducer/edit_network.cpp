#include "xtrain/transducer/edit_network.h"

#include <numeric>

#include "xtrain/nn/op_support.h"

namespace xtrain {
namespace {

constexpr Token kMostSkipsTold = 3;
constexpr int64_t kFeatureHeads = 4;
constexpr Init kEmbeddingInit{.spread = 0.5};

// For each row, its word.
std::vector<int32_t> words_of_rows(std::span<const int64_t> offsets) {
  std::vector<int32_t> words;
  for (int32_t i = 0; i + 1 < std::ssize(offsets); ++i) words.resize(offsets[i + 1], i);
  return words;
}

// [words, dim]: the sum of each word's features.
Tensor bundles_of(const Tensor& features, const EditSources& sources) {
  return features.new_zeros({std::ssize(sources.features), features.size(1)})
      .index_add(0, ops::index_tensor(words_of_rows(sources.features.offsets), features), features);
}

}  // namespace

void EditChoices::add(int32_t step, int32_t place, int32_t skipped) {
  steps.push_back(step);
  places.push_back(place);
  skips.push_back(std::min(skipped, kMostSkipsTold));
}

void EditNetwork::State::reorder(std::span<const int32_t> parents) {
  for (Tensor& layer : lstm) layer = ops::gather_rows(layer, parents);
  bundles = ops::gather_rows(bundles, parents);
  const auto before = std::exchange(feature_rows, {});
  for (const int32_t parent : parents) feature_rows.push_back(before[parent]);
}

EditNetwork::EditNetwork(const Scope& scope, const Options& options, const Initializers& init)
    : options_(options),
      symbols_(scope.declare("symbols", {options.source_symbols, options.dim / 2}, kEmbeddingInit)),
      features_(scope.declare("features", {options.source_symbols, options.dim}, kEmbeddingInit)),
      actions_(scope.declare("actions", {options.actions, options.dim}, kEmbeddingInit)),
      skips_(scope.declare("skips", {kMostSkipsTold + 1, 2 * options.dim}, {.spread = 0.3})),
      pointed_(scope / "pointed", options.dim, options.dim, init),
      decoder_(scope / "decoder",
               {.input_dim = options.dim, .hidden_dim = options.dim, .dropout = options.dropout},
               init),
      feature_queries_(scope / "feature_queries", options.dim, options.dim, init),
      feature_keys_and_values_(scope / "feature_kv", options.dim, 2 * options.dim, init),
      queries_(scope / "queries", options.dim, 2 * options.dim, init),
      keys_(scope / "keys", options.dim, 2 * options.dim, init),
      output_weight_(scope.declare("output.weight", {options.actions, 2 * options.dim},
                                   Init::glorot(2 * options.dim, options.actions))),
      output_bias_(scope.declare("output.bias", {options.actions}, {})) {
  for (int64_t layer = 0; layer < options.encoder_layers; ++layer) {
    const nn::LstmOptions lstm{.input_dim = layer == 0 ? options.dim / 2 : options.dim,
                               .hidden_dim = options.dim / 2,
                               .dropout = options.dropout};
    const Scope own = scope / "encoder" / std::to_string(layer);
    const nn::Lstm forward(own / "forward", lstm, init);
    encoder_.emplace_back(forward, nn::Lstm(own / "backward", lstm, init));
  }
}

Tensor EditNetwork::encode(const EditSources& sources, std::span<const uint64_t> ids,
                           Pass& pass) const {
  const Packing rows(sources.symbols.offsets, ids);
  Tensor x = ops::look_up(symbols_, sources.symbols.ids);
  for (const auto& [forward, backward] : encoder_)
    x = nn::Lstm::run_both_ways(forward, backward, x, rows, pass).values;
  // The action does not say which symbol was copied last, and an affix often depends on it.
  if (options_.copies) x = x.add(ops::look_up(features_, sources.symbols.shifted()));
  return ops::drop(x, pass.dropout(options_.dropout, rows));
}

Tensor EditNetwork::join(const Tensor& queries, const Tensor& keys, const EditChoices& choices,
                         const Dropout& dropout) const {
  const Tensor sum = ops::gather_rows(queries, choices.steps)
                         .add(ops::gather_rows(keys, choices.places))
                         .add(ops::look_up(skips_, choices.skips));
  return ops::activate(sum, {}, Activation::relu, dropout);
}

Tensor EditNetwork::follow(const EditSources& sources, const Scripts& scripts,
                           std::span<const uint64_t> ids, Pass& pass) const {
  const Tensor source = encode(sources, ids, pass);
  const Packing steps(scripts.step_offsets, ids);
  const Packing feature_rows(sources.features.offsets, ids);
  const Tensor features = ops::look_up(features_, sources.features.ids);
  Tensor x = ops::look_up(actions_, scripts.steps.actions)
                 .add(ops::gather_rows(pointed_(source), scripts.steps.places))
                 .add(ops::gather_rows(bundles_of(features, sources),
                                       words_of_rows(scripts.step_offsets)));
  x = decoder_.run(x, steps, false, pass).values;
  const Tensor memory =
      feature_keys_and_values_(ops::drop(features, pass.dropout(options_.dropout, feature_rows)));
  x = x.add(
      ops::cross_attention(feature_queries_(x), steps, memory, feature_rows, kFeatureHeads, {}));
  x = ops::drop(x, pass.dropout(options_.dropout, steps));
  return join(queries_(x), keys_(source), scripts.choices,
              pass.dropout(options_.dropout, Packing(scripts.choice_offsets, ids)));
}

Tensor EditNetwork::loss(const EditSources& sources, const Scripts& scripts,
                         std::span<const uint64_t> ids, Pass& pass) const {
  return ops::output_loss(follow(sources, scripts, ids, pass), output_weight_, output_bias_,
                          scripts.chosen, options_.label_smoothing);
}

Tensor EditNetwork::log_probabilities(const EditSources& sources, const Scripts& scripts,
                                      std::span<const uint64_t> ids, Pass& pass) const {
  return ops::sum_by_sentence(ops::target_log_probs(follow(sources, scripts, ids, pass),
                                                    output_weight_, output_bias_, scripts.chosen),
                              Packing(scripts.choice_offsets));
}

EditNetwork::State EditNetwork::start(const EditSources& sources) const {
  Pass pass = Pass::evaluation();
  const Tensor source = encode(sources, {}, pass);
  const Tensor features = ops::look_up(features_, sources.features.ids);
  State state{pointed_(source), keys_(source), feature_keys_and_values_(features)};
  for (size_t i = 0; i < sources.features.size(); ++i) {
    std::vector<int32_t>& own = state.feature_rows.emplace_back(sources.features.length(i));
    std::iota(own.begin(), own.end(), sources.features.offsets[i]);
  }
  state.bundles = bundles_of(features, sources);
  state.lstm = {source.new_zeros({std::ssize(sources.features), 2 * options_.dim})};
  return state;
}

Tensor EditNetwork::step(State& state, const EditSteps& steps, const EditChoices& choices) const {
  Pass pass = Pass::evaluation();
  const nn::Lstm::Loop loop(decoder_, Packing::at_position(std::ssize(steps.actions), 0), pass);
  Tensor x = ops::look_up(actions_, steps.actions)
                 .add(ops::gather_rows(state.pointed, steps.places))
                 .add(state.bundles);
  x = loop.step(loop.project(x, {}), {}, state.lstm).contiguous();
  x = x.add(ops::cached_attention(feature_queries_(x), state.features, state.feature_rows,
                                  kFeatureHeads));
  return ops::log_probs(join(queries_(x), state.keys, choices, {}), output_weight_, output_bias_);
}

}  // namespace xtrain
