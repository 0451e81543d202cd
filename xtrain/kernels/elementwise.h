#pragma once

#include "xtrain/kernels/dropout_mask.h"
#include "xtrain/kernels/rows.h"

namespace xtrain::kernels {

// sums += the sum of the rows of x
void add_column_sums(Block block, ConstRows x, float* sums);

void drop(Block block, ConstRows x, const DropoutMask& mask, Rows out);

// out = x + dropout(branch + bias)
void residual(Block block, ConstRows x, ConstRows branch, const float* bias,
              const DropoutMask& mask, Rows out);
// Adds to d_bias.
void residual_backward(Block block, ConstRows d_out, const DropoutMask& mask, Rows d_branch,
                       float* d_bias);

// Rotates each head's halves (a, b) to (a cos - b sin, a sin + b cos), for `heads` heads of `dim`
// columns, and copies the columns after them. A row of `angles` is dim/2 sines, then the cosines.
struct Rotation {
  ConstRows angles;
  const int32_t* positions;
  size_t heads;
  size_t dim;
  bool inverse;
};
void rotate(Block block, ConstRows x, const Rotation& rotation, Rows out);

struct Embedding {
  ConstRows table;
  const int32_t* ids;
  float scale;
  ConstRows position_table;  // May be null.
  const int32_t* positions;
};
// out = dropout(scale * table[id] + position_table[position])
void embed(Block block, const Embedding& embedding, const DropoutMask& mask, Rows out);
// Adds to d_table. Rows may share an id, so blocks must not run at the same time.
void embed_backward(Block block, const Embedding& embedding, const DropoutMask& mask,
                    ConstRows d_out, Rows d_table);

}  // namespace xtrain::kernels
