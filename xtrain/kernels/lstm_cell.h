#pragma once

#include "xtrain/kernels/rows.h"

// A row of gates is [input, forget, candidate, output], and a row of state is [h, c], each part as
// wide as the block.
namespace xtrain::kernels {

constexpr float kForgetBias = 1;

// Replaces `gates` by their activations, which the backward pass needs.
void lstm_cell(Block block, Rows gates, ConstRows before, Rows after);

// Writes the c half of d_before.
void lstm_cell_backward(Block block, ConstRows gates, ConstRows before, ConstRows after,
                        ConstRows d_after, Rows d_gates, Rows d_before);

}  // namespace xtrain::kernels
