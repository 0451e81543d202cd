#pragma once

#include <optional>
#include <vector>

#include "xtrain/nn/layers.h"
#include "xtrain/nn/lstm_layer.h"
#include "xtrain/nn/step_ops.h"
#include "xtrain/nn/steps.h"

namespace xtrain::nn {

struct LstmOptions {
  int64_t layers = 1;
  int64_t input_dim;
  int64_t hidden_dim;
  // The width of a second input that is known only step by step (input feeding).
  int64_t fed_dim = 0;
  // Variational dropout (Gal and Ghahramani, 2016): for each sentence and layer, one mask on the
  // input and one on the recurrent h.
  double dropout = 0;
  double weight_noise = 0;
};

// A stack of LSTM layers in one direction. A state is [sentences, 2 * hidden_dim]: h, then c.
class Lstm {
 public:
  Lstm(const Scope& scope, const LstmOptions& options, const Initializers& init);

  const LstmOptions& options() const { return options_; }

  struct Output {
    Tensor values;               // [rows, hidden_dim]
    std::vector<Tensor> states;  // Each layer's, after a sentence's last step.
  };
  Output run(const Tensor& x, const Packing& rows, bool backwards, Pass& pass) const;
  // Runs a bidirectional LSTM. The two top layers' outputs are concatenated, as are their final h
  // and c.
  static Output run_both_ways(const Lstm& forward, const Lstm& backward, const Tensor& x,
                              const Packing& rows, Pass& pass);

  // One pass through the stack a step at a time, for a decoder.
  class Loop {
   public:
    // `sentences` supplies the dropout keys of a step's rows.
    Loop(const Lstm& lstm, const Packing& sentences, Pass& pass);

    // Projects the input to the first layer's gates, for any number of steps at once.
    Tensor project(const Tensor& x, const Dropout& dropout) const;
    // Advances the layers' states and returns the top h. `fed` is undefined if it is zero.
    Tensor step(const Tensor& projected, const Tensor& fed, std::vector<Tensor>& states) const;

   private:
    struct Layer {
      std::optional<ops::LoopWeight> input;  // In the first layer, the weight for `fed`.
      Tensor bias;
      ops::LoopWeight recurrent;
      Dropout input_dropout;
      Dropout recurrent_dropout;
    };

    Tensor first_input_weight_;
    std::vector<Layer> layers_;
  };

 private:
  struct Layer {
    Linear input;
    Linear recurrent;
  };

  Tensor noisy(const Tensor& weight, Pass& pass) const;
  ops::LstmSweep sweep(const Layer& layer, const Tensor& x, const Packing& rows, bool backwards,
                       Pass& pass) const;

  LstmOptions options_;
  std::vector<Layer> layers_;
  std::optional<Linear> fed_;
};

}  // namespace xtrain::nn
