#pragma once

#include "xtrain/kernels/rows.h"

namespace xtrain::kernels {

// One query's attention over one sentence, as a recurrent decoder makes it at each step. A key's
// score is readout · tanh(key + query), or without a readout, key · query.
struct AttentionStep {
  const float* query;
  const float* readout;
  ConstRows keys;
  ConstRows values;
  size_t length;
  size_t key_dim;
  size_t value_dim;
};

// The backward pass adds to all of these.
struct AttentionStepGradients {
  float* query;
  float* readout;
  Rows keys;
  Rows values;
};

void attention_step(const AttentionStep& at, float* weights, float* context);
void attention_step_backward(const AttentionStep& at, const float* weights, const float* context,
                             const float* d_context, const AttentionStepGradients& gradients);

}  // namespace xtrain::kernels
