#pragma once

#include <optional>

#include "xtrain/nn/loop_inputs.h"
#include "xtrain/nn/packing.h"

// The operations of one step of a recurrent loop. Each has an ATen reference implementation.
namespace xtrain::ops {

// One LSTM step. `projected` is the input's projection to the gates, bias included: [rows, 4 *
// dim], in the order input, forget, candidate, output. A row of state is [h, c]; `before` may have
// further rows, of sentences that have ended. `dropout` applies to the h that is fed back.
Tensor lstm_step(const Tensor& projected, const Tensor& before, const LoopWeight& recurrent,
                 const Dropout& dropout);

// What a decoder attends to. A key's score is readout · tanh(key + query), or without a readout,
// key · query.
struct AttendedSource {
  LoopInput keys;
  LoopInput values;
  std::optional<LoopInput> readout;
  Packing rows;
};

struct AttentionStep {
  Tensor context;  // [queries, value dim]
  Tensor weights;  // [queries, longest source]; they pass on no gradient
};

// Query i attends to sentence `sentences[i]`. In training, no two may attend to the same one.
AttentionStep attention_step(const Tensor& queries, std::span<const int32_t> sentences,
                             const AttendedSource& source);

}  // namespace xtrain::ops
