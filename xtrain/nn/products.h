#pragma once

#include <ATen/core/Tensor.h>

#include <memory>

#include "xtrain/kernels/panel_product.h"
#include "xtrain/nn/tensor.h"

// Matrix products on the CPU, outside autograd. Their results do not depend on the thread count.
// A factor's rows or its columns must be contiguous.
namespace xtrain::ops {

using kernels::MatmulPrecision;

// A right factor, laid out for any number of products.
class PackedMatrix {
 public:
  PackedMatrix(const Tensor& matrix, MatmulPrecision precision);

  // out = addend + left * matrix. `addend` is undefined, a vector for every row, or like `out`,
  // which it may be.
  void multiply(const Tensor& left, const Tensor& out, const Tensor& addend = {}) const;
  Tensor multiply(const Tensor& left) const;
  // For a result that is known to be symmetric: only half of it is computed, on one thread.
  Tensor multiply_symmetric(const Tensor& left) const;

 private:
  Tensor storage_;
  kernels::Panels panels_;
  int64_t count_;
};

// A promise that no weight changes while it lives, so that each is packed only once. Products are
// then done in `factors`. Of nested ones, the outermost counts.
class PackedWeightCache {
 public:
  explicit PackedWeightCache(MatmulPrecision precision = MatmulPrecision::float32);
  PackedWeightCache(const PackedWeightCache&) = delete;
  PackedWeightCache& operator=(const PackedWeightCache&) = delete;
  ~PackedWeightCache();
};

// For x * weight^T. `factors` serve unless weights are steady.
std::shared_ptr<const PackedMatrix> pack_weight(const Tensor& weight, MatmulPrecision precision);

}  // namespace xtrain::ops
