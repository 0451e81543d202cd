#pragma once

#include <cstdint>

#include "xtrain/kernels/rows.h"

// Matrix products whose right operand is packed beforehand. A BLAS repacks both operands on every
// call, which for a few rows costs as much as the product, and it lacks the narrow types.
namespace xtrain::kernels {

// What the factors are rounded to. Results are float32. With integers, each row of the left factor
// and each column of the right one has a scale of its own. With `narrow_right`, nothing is rounded:
// the right factor is bfloat16 already, and stays so in its panels, which take half the room.
enum class MatmulPrecision : uint8_t { float32, bfloat16, int16, int8, narrow_right };

// Whether the CPU multiplies bfloat16 faster than float32. Elsewhere it is emulated.
bool has_fast_bfloat16();

// A [depth, width] matrix, as panels of panel_width() columns that each lie in one piece.
struct Panels {
  float* data;
  size_t depth;
  size_t width;
  MatmulPrecision precision = MatmulPrecision::float32;
};

size_t panel_width();
// The floats that one panel takes.
size_t panel_size(size_t depth, MatmulPrecision precision);

// Fills the panels [first, last) from the matrix, or from its transpose.
void pack_panels(ConstRows matrix, bool transposed, Panels panels, size_t first, size_t last);

// The same from a matrix of bfloat16 with `stride` numbers to a row.
void pack_narrow_panels(const uint16_t* matrix, size_t stride, bool transposed, Panels panels,
                        size_t first, size_t last);

// out = addend + x * matrix, in the columns of the panels [first, last). `addend` may be null,
// `out` itself, or one row with a stride of 0. A row's result does not depend on the other rows.
void multiply_panels(ConstRows x, size_t rows, Panels panels, size_t first, size_t last,
                     ConstRows addend, Rows out);

// Like multiply_panels(), with the transpose of x, which is [depth, rows]. Not for int8.
void multiply_transpose_by_panels(ConstRows x, size_t rows, Panels panels, size_t first,
                                  size_t last, ConstRows addend, Rows out);

// to [columns, rows] = the transpose of from [rows, columns]
void transpose(ConstRows from, size_t rows, size_t columns, Rows to);

}  // namespace xtrain::kernels
