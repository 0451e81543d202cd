#pragma once

#include <ATen/core/Tensor.h>

#include <memory>
#include <vector>

#include "xtrain/nn/tensor.h"

// Tensors that every step of a recurrent loop reads. Left to autograd, each step would make a whole
// gradient for them. Instead a step names the `anchor` as its input, and the anchor's own backward
// pass, which autograd runs after all the steps', hands on what they have gathered.
namespace xtrain::ops {

class LoopInput {
 public:
  explicit LoopInput(const Tensor& value);

  const Tensor& value() const { return value_; }
  const Tensor& anchor() const { return anchor_; }
  // For the steps' backward passes to add to.
  const Tensor& gradient() const { return gradient_; }

 private:
  Tensor value_;
  Tensor gradient_;
  Tensor anchor_;
};

// An [outputs, inputs] weight. It is laid out for products once, and its gradient is one product
// over the rows of all steps.
class LoopWeight {
 public:
  explicit LoopWeight(const Tensor& weight);

  // addend + x weight^T. The addend may be undefined.
  Tensor operator()(const Tensor& x, const Tensor& addend = {}) const;

  // For fused operations, outside autograd.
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
  Tensor transposed_;  // For the twin. Autocast would copy a view at every step.
  std::shared_ptr<Products> products_;
  Tensor anchor_;
};

}  // namespace xtrain::ops
