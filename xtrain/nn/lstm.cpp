#include "xtrain/nn/lstm.h"

#include <ATen/ops/cat.h>

namespace xtrain::nn {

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

Lstm::Output Lstm::run(const Tensor& x, const Packing& rows, bool backwards, Pass& pass) const {
  const Steps steps(rows, backwards);
  Output output{steps.in_step_order(x)};
  for (const Layer& layer : layers_) {
    const Tensor input = ops::drop(output.values, pass.dropout(options_.dropout, steps.row_keys()));
    const Tensor projected = ops::linear(input, noisy(layer.input.weight, pass), layer.input.bias);
    const ops::LoopWeight recurrent(noisy(layer.recurrent.weight, pass));
    const Dropout dropout = pass.dropout(options_.dropout, steps.sentence_keys());

    Tensor state = x.new_zeros({rows.sentences(), 2 * options_.hidden_dim});
    std::vector<Tensor> states;
    for (const Tensor& step : projected.split_with_sizes(steps.sizes())) {
      state = ops::lstm_step(step, state, recurrent, dropout);
      states.push_back(state);
    }
    const Tensor all = at::cat(states);
    output.values = all.narrow(1, 0, options_.hidden_dim);
    output.states.push_back(steps.last_of_each(all));
  }
  output.values = steps.in_packed_order(output.values);
  return output;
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
