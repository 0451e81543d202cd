#pragma once

#include "xtrain/kernels/rows.h"

namespace xtrain::kernels {

// Each row of `matrices`, as wide as the block, holds a matrix with `dim` columns.
void row_products(Block block, size_t dim, ConstRows matrices, ConstRows vectors, Rows out);
// Adds to d_vectors.
void row_products_backward(Block block, size_t dim, ConstRows matrices, ConstRows vectors,
                           ConstRows d_out, Rows d_matrices, Rows d_vectors);

}  // namespace xtrain::kernels
