#pragma once

#include "xtrain/nn/initializer.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/parameters.h"

namespace xtrain::nn {

enum class Bias : uint8_t { with, without };

// `count` linear maps of one input, their outputs side by side.
struct Linear {
  Linear(const Scope& scope, int64_t inputs, int64_t outputs, int64_t count = 1)
      : Linear(scope, inputs, outputs, count, Bias::with) {}

  Linear(const Scope& scope, int64_t inputs, int64_t outputs, const Initializers& init,
         Bias has_bias = Bias::with, int64_t count = 1)
      : weight(scope.declare("weight", {count * outputs, inputs},
                             init.weights->for_matrix(inputs, outputs), count)),
        bias(has_bias == Bias::with
                 ? scope.declare("bias", {count * outputs}, init.biases->for_vector(outputs))
                 : Tensor()) {}

  Linear(const Scope& scope, int64_t inputs, int64_t outputs, int64_t count, Bias has_bias)
      : weight(scope.declare("weight", {count * outputs, inputs},
                             Init::glorot(inputs, count * outputs), count)),
        bias(has_bias == Bias::with ? scope.declare("bias", {count * outputs}, {}) : Tensor()) {}

  Tensor operator()(const Tensor& x) const { return ops::linear(x, weight, bias); }
  // Leaves out the bias, for a fused operation that adds it itself.
  Tensor without_bias(const Tensor& x) const { return ops::linear(x, weight); }

  Tensor weight;
  Tensor bias;
};

struct LayerNorm {
  LayerNorm(const Scope& scope, int64_t dim, kernels::Norm kind = {}, Bias has_bias = Bias::with)
      : gain(scope.declare("weight", {dim}, {.centre = 1})),
        bias(kind.centred && has_bias == Bias::with ? scope.declare("bias", {dim}, {}) : Tensor()),
        norm(kind) {}

  Tensor operator()(const Tensor& x) const { return ops::layer_norm(x, gain, bias, norm); }

  Tensor gain;
  Tensor bias;
  kernels::Norm norm;
};

}  // namespace xtrain::nn
