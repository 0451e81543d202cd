#include "xtrain/nn/lstm.h"

#include <ATen/ops/cat.h>

namespace xtrain::nn {

namespace {

void add_lstm_layer(std::span<const ops::LstmSweep> sweeps, Lstm::Output& output) {
  const std::vector<Tensor> values_and_cells = ops::lstm_layer(sweeps).split_with_sizes(
      {sweeps[0].projected.size(0), std::ssize(sweeps[0].steps.sentences())});
  output.values = values_and_cells[0];
  std::vector<Tensor> state = output.values.chunk(std::ssize(sweeps), 1);
  for (size_t i = 0; i < sweeps.size(); ++i) state[i] = sweeps[i].steps.last_of_packed(state[i]);
  state.push_back(values_and_cells[1]);
  output.states.push_back(at::cat(state, 1));
}

}  // namespace

Lstm::Lstm(const Scope& scope, const LstmOptions& options, const Initializers& init)
    : options_(options) {
  constexpr int64_t kGates = 4;
  const int64_t dim = options.hidden_dim;
  for (int64_t i = 0; i < options.layers; ++i) {
    const Scope at = scope / std::to_string(i);
    layers_.push_back(
        {{at / "input", i == 0 ? options.input_dim : dim, dim, init, Bias::with, kGates},
         {at / "recurrent", dim, dim, init, Bias::without, kGates}});
  }
  if (options.fed_dim > 0) {
    fed_.emplace(scope / "fed", options.fed_dim, dim, init, Bias::without, kGates);
  }
}

Tensor Lstm::noisy(const Tensor& weight, Pass& pass) const {
  if (!pass.is_training() || options_.weight_noise == 0) return weight;
  return weight.add(ops::gaussian(weight.sizes(), pass.draw()), options_.weight_noise);
}

ops::LstmSweep Lstm::sweep(const Layer& layer, const Tensor& x, const Packing& rows, bool backwards,
                           Pass& pass) const {
  std::vector<uint32_t> keys;
  for (int64_t i = 0; i < rows.sentences(); ++i)
    keys.insert(keys.end(), rows.length(i), rows.sentence_key(i));
  const Tensor input = ops::drop(x, pass.dropout(options_.dropout, Packing::of_keys(keys)));
  const Steps steps(rows, backwards);
  return {ops::linear(input, noisy(layer.input.weight, pass), layer.input.bias),
          noisy(layer.recurrent.weight, pass),
          pass.dropout(options_.dropout, steps.sentence_keys()), steps};
}

Lstm::Output Lstm::run(const Tensor& x, const Packing& rows, bool backwards, Pass& pass) const {
  Output output{x};
  for (const Layer& layer : layers_) {
    add_lstm_layer(std::array{sweep(layer, output.values, rows, backwards, pass)}, output);
  }
  return output;
}

Lstm::Output Lstm::run_both_ways(const Lstm& forward, const Lstm& backward, const Tensor& x,
                                 const Packing& rows, Pass& pass) {
  if (forward.layers_.size() == 1 && backward.layers_.size() == 1 &&
      forward.options_.hidden_dim == backward.options_.hidden_dim) {
    Output output;
    add_lstm_layer(std::array{forward.sweep(forward.layers_[0], x, rows, false, pass),
                              backward.sweep(backward.layers_[0], x, rows, true, pass)},
                   output);
    return output;
  }
  const Output ahead = forward.run(x, rows, false, pass);
  const Output back = backward.run(x, rows, true, pass);
  const std::vector<Tensor> first = ahead.states.back().chunk(2, 1);
  const std::vector<Tensor> second = back.states.back().chunk(2, 1);
  return {at::cat({ahead.values, back.values}, 1),
          {at::cat({first[0], second[0], first[1], second[1]}, 1)}};
}

Lstm::Loop::Loop(const Lstm& lstm, const Packing& sentences, Pass& pass)
    : first_input_weight_(lstm.noisy(lstm.layers_[0].input.weight, pass)) {
  for (const Lstm::Layer& layer : lstm.layers_) {
    std::optional<ops::LoopWeight> input;
    if (!layers_.empty() || lstm.fed_) {
      input.emplace(lstm.noisy(layers_.empty() ? lstm.fed_->weight : layer.input.weight, pass));
    }
    layers_.push_back({input, layer.input.bias,
                       ops::LoopWeight(lstm.noisy(layer.recurrent.weight, pass)),
                       pass.dropout(lstm.options_.dropout, sentences),
                       pass.dropout(lstm.options_.dropout, sentences)});
  }
}

Tensor Lstm::Loop::project(const Tensor& x, const Dropout& dropout) const {
  return ops::linear(ops::drop(x, dropout), first_input_weight_, layers_[0].bias);
}

Tensor Lstm::Loop::step(const Tensor& projected, const Tensor& fed,
                        std::vector<Tensor>& states) const {
  Tensor x = fed;
  for (size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    Tensor gates = i == 0 ? projected : layer.bias.expand_as(projected);
    if (layer.input && x.defined()) {
      gates = (*layer.input)(ops::drop(x, layer.input_dropout), gates);
    }
    states[i] = ops::lstm_step(gates, states[i], layer.recurrent, layer.recurrent_dropout);
    x = states[i].narrow(1, 0, projected.size(1) / 4);
  }
  return x;
}

}  // namespace xtrain::nn
