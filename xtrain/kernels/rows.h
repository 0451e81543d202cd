#pragma once

#include <cstddef>

// Kernels are single-threaded SIMD loops over raw pointers, compiled for several instruction sets
// and chosen at run time. nn/ spreads them over threads, and has an ATen reference implementation
// of each.
namespace xtrain::kernels {

// Rows of a matrix, or of a block of its columns.
template <class Float>
struct BasicRows {
  Float* data = nullptr;
  size_t stride = 0;

  Float* operator[](size_t row) const { return data + (row * stride); }
  BasicRows from(size_t row, size_t column = 0) const { return {(*this)[row] + column, stride}; }
};

using Rows = BasicRows<float>;
using ConstRows = BasicRows<const float>;

// The rows [begin, end) of matrices that have `width` columns.
struct Block {
  size_t begin;
  size_t end;
  size_t width;
};

// The name of the instruction set in use.
const char* instruction_set();

}  // namespace xtrain::kernels
