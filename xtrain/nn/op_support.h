#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <span>
#include <vector>

#include "xtrain/kernels/rows.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/runtime.h"

// Helpers for implementing the operations of ops.h.
namespace xtrain::ops {

// One gradient per input; undefined where there is nothing to pass on.
using Backward = std::function<std::vector<Tensor>(const Tensor& d_result)>;

bool needs_gradient(std::span<const Tensor> inputs);

// Enters `result`, computed outside autograd, into the graph. `backward` gets a contiguous
// gradient, runs once, and is then dropped with all that it captured.
Tensor with_gradient(const Tensor& result, const std::vector<Tensor>& inputs, Backward backward);

// Where a weight's gradient is added: a parameter's own buffer, or else new zeros.
class GradientSink {
 public:
  explicit GradientSink(const Tensor& weight);

  bool wanted() const { return buffer_.defined(); }
  const Tensor& buffer() const { return buffer_; }
  void add(const Tensor& gradient) const;
  // What `Backward` returns for this input.
  Tensor result() const { return in_place_ ? Tensor() : buffer_; }

 private:
  Tensor buffer_;
  bool in_place_;
};

// Adds `gradient` for `weight` and returns what `Backward` should.
Tensor pass_gradient(const Tensor& weight, const Tensor& gradient);

// A frozen weight may be kept in bfloat16. This gives it in float32, and any other tensor as it is.
Tensor widened(const Tensor& weight);

// `bias` in float32, or zeros if it is undefined.
Tensor bias_or_zeros(const Tensor& bias, int64_t width, const Tensor& like);

// These view a tensor as rows for a kernel. Its last dimension must be contiguous.
kernels::ConstRows read_rows(const Tensor& x);
kernels::Rows write_rows(const Tensor& x);
inline const float* floats(const Tensor& x) { return x.const_data_ptr<float>(); }
Tensor new_rows(int64_t rows, int64_t width);

// Runs a kernel over the rows of a [rows, width] matrix on all threads.
void for_each_block(int64_t rows, int64_t width, const std::function<void(kernels::Block)>& kernel);

// Like for_each_block(), for a kernel that also accumulates `sum_count` sums. Returns their totals.
Tensor sum_over_blocks(int64_t rows, int64_t width, int64_t sum_count,
                       const std::function<void(kernels::Block, float* sums)>& kernel);

// Helpers for the reference implementations.
Tensor index_tensor(std::span<const int32_t> indices, const Tensor& like);
Tensor dropout_factors(const kernels::DropoutMask& mask, int64_t rows, int64_t width);
// Dropout with the fused kernels' mask on the CPU and where the mask is variational; otherwise
// LibTorch's native dropout.
Tensor reference_dropout(const Tensor& x, const Dropout& dropout);

}  // namespace xtrain::ops
