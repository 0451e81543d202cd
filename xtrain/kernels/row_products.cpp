#include "xtrain/kernels/row_products.h"

#include "xtrain/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "xtrain/kernels/row_products.cpp"
#include <hwy/foreach_target.h>

#include "xtrain/kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace xtrain::kernels::HWY_NAMESPACE {

void row_products(Block block, size_t dim, ConstRows matrices, ConstRows vectors, Rows out) {
  for (size_t row = block.begin; row < block.end; ++row) {
    for (size_t i = 0; i * dim < block.width; ++i) {
      Vec sum = zeros();
      sweep(dim, [&](auto at) HWY_ATTR {
        sum = hn::MulAdd(at.load(matrices[row] + (i * dim)), at.load(vectors[row]), sum);
      });
      out[row][i] = sum_of(sum);
    }
  }
}

void row_products_backward(Block block, size_t dim, ConstRows matrices, ConstRows vectors,
                           ConstRows d_out, Rows d_matrices, Rows d_vectors) {
  for (size_t row = block.begin; row < block.end; ++row) {
    for (size_t i = 0; i * dim < block.width; ++i) {
      const Vec gradient = splat(d_out[row][i]);
      sweep(dim, [&](auto at) HWY_ATTR {
        at.store(hn::Mul(gradient, at.load(vectors[row])), d_matrices[row] + (i * dim));
        add_to(at, hn::Mul(gradient, at.load(matrices[row] + (i * dim))), d_vectors[row]);
      });
    }
  }
}

}  // namespace xtrain::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xtrain::kernels {

HWY_EXPORT(row_products);
HWY_EXPORT(row_products_backward);

void row_products(Block block, size_t dim, ConstRows matrices, ConstRows vectors, Rows out) {
  HWY_DYNAMIC_DISPATCH(row_products)(block, dim, matrices, vectors, out);
}

void row_products_backward(Block block, size_t dim, ConstRows matrices, ConstRows vectors,
                           ConstRows d_out, Rows d_matrices, Rows d_vectors) {
  HWY_DYNAMIC_DISPATCH(row_products_backward)(block, dim, matrices, vectors, d_out, d_matrices,
                                              d_vectors);
}

}  // namespace xtrain::kernels
#endif
