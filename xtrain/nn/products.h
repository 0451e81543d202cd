#pragma once

#include <ATen/core/Tensor.h>

#include <memory>

#include <mutex>
#include <unordered_map>
#include "xtrain/kernels/panel_product.h"
#include "xtrain/nn/tensor.h"

// Matrix products on the CPU, outside autograd. Their results do not depend on the thread count.
// A factor's rows or its columns must be contiguous.
namespace xtrain::ops {

using kernels::MatmulPrecision;

// The right-hand operand of a matrix product, packed once for any number of products. The
// matrix is of float32 or bfloat16.
class PackedMatrix {
 public:
  PackedMatrix(const Tensor& matrix, MatmulPrecision precision);

  // out = addend + left * matrix. `addend` is undefined, a vector that is added to every row, or a
  // matrix of the shape of `out`, possibly `out` itself.
  void multiply(const Tensor& left, const Tensor& out, const Tensor& addend = {}) const;
  Tensor multiply(const Tensor& left) const;
  // The same on this thread alone, for the many small products of a loop. Nothing is checked.
  void multiply(kernels::ConstRows left, size_t rows, kernels::ConstRows addend,
                kernels::Rows out) const {
    kernels::multiply_panels(left, rows, panels_, 0, count_, addend, out);
  }
  // For a result that is known to be symmetric: only half of it is computed, on one thread.
  Tensor multiply_symmetric(const Tensor& left) const;

 private:
  Tensor storage_;
  kernels::Panels panels_;
  int64_t count_;
};

// The packed forms of weights that no longer change, all in one precision. Each is made at its
// first use. Any number of threads may share the cache.
class PackedWeightCache {
 public:
  explicit PackedWeightCache(MatmulPrecision precision = MatmulPrecision::float32)
      : precision_(precision) {}

  std::shared_ptr<const PackedMatrix> packed(const Tensor& weight);

 private:
  struct Entry {
    // Keeps the tensor's address, which is the key, from being reused.
    c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl> weight;
    std::shared_ptr<const PackedMatrix> packed;
  };

  MatmulPrecision precision_;
  std::mutex mutex_;
  std::unordered_map<const c10::TensorImpl*, Entry> entries_;
};

// The weight, packed for x * weight^T: from this thread's cache if it has one, or else in
// `precision`.
std::shared_ptr<const PackedMatrix> pack_weight(const Tensor& weight, MatmulPrecision precision);

}  // namespace xtrain::ops
