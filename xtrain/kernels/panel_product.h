#pragma once

#include "xtrain/kernels/rows.h"

// A product of a few rows with a matrix that was laid out for it beforehand. A BLAS rearranges the
// matrix on every call, which for one step of a recurrent layer costs as much as the product.
namespace xtrain::kernels {

// A [depth, width] matrix, as panels of panel_width() columns that each lie in one piece.
struct Panels {
  float* data;
  size_t depth;
  size_t width;
};

size_t panel_width();

// Fills the panels [first, last) from the matrix, or from its transpose.
void pack_panels(ConstRows matrix, bool transposed, Panels panels, size_t first, size_t last);

// out = addend + x * matrix, in the columns of the panels [first, last). `addend` may be null.
void multiply_panels(ConstRows x, size_t rows, Panels panels, size_t first, size_t last,
                     ConstRows addend, Rows out);

}  // namespace xtrain::kernels
