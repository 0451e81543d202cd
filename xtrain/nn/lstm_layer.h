#pragma once

#include <ATen/core/Tensor.h>
#include <span>
#include "xtrain/nn/packing.h"
#include "xtrain/nn/steps.h"
#include "xtrain/nn/tensor.h"

namespace xtrain::ops {

// One direction of an LSTM layer.
struct LstmSweep {
  Tensor projected;  // The input's projection to the gates, as for lstm_step(), in packed order.
  Tensor recurrent;  // [4 * dim, dim]
  Dropout dropout;   // On the h that is fed back, with the rows of `steps.sentence_keys()`.
  Steps steps;
};

// Runs sweeps of one width over whole sentences. Returns [rows + sentences, sweeps * dim]: the h of
// each packed row, and then each sentence's last c, with the sweeps side by side.
//
// The fused version gives each thread a sweep, or some of its sentences, from the first step to the
// last: no thread waits for another between steps.
Tensor lstm_layer(std::span<const LstmSweep> sweeps);

}  // namespace xtrain::ops
