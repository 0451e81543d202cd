#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <vector>

#include "xtrain/nn/tensor.h"

// A tensor that every step of a recurrent loop reads. Plain autograd would allocate a whole
// gradient for it at each step. Instead, each step lists `anchor` as its input and adds into one
// shared gradient. Autograd runs the anchor's backward pass after those of all steps, and it passes
// the sum on.
namespace xtrain::ops {

class LoopInput {
 public:
  explicit LoopInput(const Tensor& value);

  const Tensor& value() const { return value_; }
  const Tensor& anchor() const { return anchor_; }
  // The shared gradient, to which the steps' backward passes add.
  const Tensor& gradient() const { return gradient_; }

 private:
  Tensor value_;
  Tensor gradient_;
  Tensor anchor_;
};

// An [outputs, inputs] weight that every step of a loop uses. It is packed for matrix products
// once, and its gradient is one product over the rows of all steps.
class LoopWeight {
 public:
  explicit LoopWeight(const Tensor& weight);

  // addend + x weight^T. The addend may be undefined.
  Tensor operator()(const Tensor& x, const Tensor& addend = {}) const;

  // The weight's matrix products, which fused operations call outside autograd.
  class Products {
   public:
    explicit Products(Tensor weight) : weight_(std::move(weight)) {}

    Tensor forward(const Tensor& x, const Tensor& addend);
    // Returns the gradient of x.
    Tensor backward(const Tensor& x, const Tensor& d_out);
    Tensor weight_gradient() const;

   private:
    Tensor multiply(const Tensor& x, bool transposed, Tensor& panels, const Tensor& addend) const;

    Tensor weight_;
    Tensor forward_panels_;
    Tensor backward_panels_;
    std::vector<Tensor> inputs_;
    std::vector<Tensor> d_outputs_;
  };

  const std::shared_ptr<Products>& products() const { return products_; }
  const Tensor& anchor() const { return anchor_; }

 private:
  // For the reference implementation. It is kept because autocast would copy a new view at every
  // step.
  Tensor transposed_;
  std::shared_ptr<Products> products_;
  Tensor anchor_;
};

}  // namespace xtrain::ops
