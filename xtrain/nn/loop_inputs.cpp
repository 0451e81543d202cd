#include "xtrain/nn/loop_inputs.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include "xtrain/kernels/panel_product.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::ops {
namespace {

constexpr int64_t kProductsWorthAThread = 1 << 17;

Tensor make_anchor(const Tensor& input, std::function<Tensor()> gradient) {
  if (!runs_fused(input)) return {};
  return with_gradient(
      at::empty({0}, at::kFloat), {input},
      [gradient = std::move(gradient)](const Tensor&) { return std::vector{gradient()}; });
}

}  // namespace

LoopInput::LoopInput(const Tensor& value) : value_(value.contiguous()) {
  if (runs_fused(value) && c10::GradMode::is_enabled()) {
    gradient_ = at::zeros(value.sizes(), at::kFloat);
  }
  anchor_ = make_anchor(value_, [gradient = gradient_] { return gradient; });
}

LoopWeight::LoopWeight(const Tensor& weight)
    : transposed_(as_factor(weight).t()),
      products_(std::make_shared<Products>(weight)),
      anchor_(make_anchor(weight, [products = products_] { return products->weight_gradient(); })) {
}

Tensor LoopWeight::operator()(const Tensor& x, const Tensor& addend) const {
  if (!runs_fused(x)) return addend.defined() ? addend.addmm(x, transposed_) : x.mm(transposed_);
  return with_gradient(products_->forward(x, addend), {x, addend, anchor_},
                       [x, products = products_](const Tensor& d_out) {
                         return std::vector{products->backward(x, d_out), d_out, Tensor()};
                       });
}

Tensor LoopWeight::Products::multiply(const Tensor& x, bool transposed, Tensor& panels,
                                      const Tensor& addend) const {
  const int64_t depth = weight_.size(transposed ? 1 : 0);
  const int64_t width = weight_.size(transposed ? 0 : 1);
  TORCH_CHECK(
      x.size(1) == depth && (!addend.defined() || addend.sizes().equals({x.size(0), width})),
      "a step's rows of sizes ", x.sizes(), " do not fit a weight of sizes ", weight_.sizes());
  const auto panel_width = static_cast<int64_t>(kernels::panel_width());
  const int64_t count = (width + panel_width - 1) / panel_width;
  const bool packed = panels.defined();
  if (!packed) panels = new_rows(count * depth, panel_width);
  const kernels::Panels layout{panels.data_ptr<float>(), static_cast<size_t>(depth),
                               static_cast<size_t>(width)};
  Tensor out = new_rows(x.size(0), width);
  const int64_t grain = 1 + (kProductsWorthAThread / (x.size(0) * depth * panel_width));
  for_each_part(count, grain, [&](int64_t, int64_t first, int64_t last) {
    if (!packed) kernels::pack_panels(read_rows(weight_), transposed, layout, first, last);
    kernels::multiply_panels(read_rows(x), x.size(0), layout, first, last,
                             addend.defined() ? read_rows(addend) : kernels::ConstRows{},
                             write_rows(out));
  });
  return out;
}

Tensor LoopWeight::Products::forward(const Tensor& x, const Tensor& addend) {
  return multiply(x, true, forward_panels_, addend);
}

Tensor LoopWeight::Products::backward(const Tensor& x, const Tensor& d_out) {
  inputs_.push_back(x.detach());  // Detach x, or this object and the graph would own each other.
  d_outputs_.push_back(d_out);
  return multiply(d_out, false, backward_panels_, {});
}

Tensor LoopWeight::Products::weight_gradient() const {
  const GradientSink sink(weight_);
  sink.buffer().addmm_(at::cat(d_outputs_).t(), at::cat(inputs_));
  return sink.result();
}

}  // namespace xtrain::ops
