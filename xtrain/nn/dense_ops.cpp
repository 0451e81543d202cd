// Operations that treat each row alike.

#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/silu.h>
#include <c10/core/GradMode.h>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/zeros.h>
#include "xtrain/kernels/elementwise.h"
#include "xtrain/kernels/layer_norm.h"
#include "xtrain/kernels/row_products.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/products.h"

namespace xtrain::ops {
namespace {

void expect_vector(const char* operation, const Tensor& x, const Tensor& vector) {
  TORCH_CHECK(
      x.dim() == 2 && vector.dim() == 1 && vector.size(0) == x.size(1) && vector.is_contiguous(),
      operation, ": a vector of sizes ", vector.sizes(), " does not fit rows of sizes ", x.sizes());
}

Tensor reference_activation(const Tensor& x, Activation activation) {
  if (activation == Activation::relu) return x.relu();
  if (activation == Activation::gelu) return at::gelu(x);
  const std::vector<Tensor> halves = x.chunk(is_gated(activation) ? 2 : 1, 1);
  const char* approximation = activation == Activation::geglu_exact ? "none" : "tanh";
  const Tensor first =
      uses_silu(activation) ? at::silu(halves[0]) : at::gelu(halves[0], approximation);
  return is_gated(activation) ? first.mul(halves[1]) : first;
}

}  // namespace

Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& any_bias) {
  const Tensor bias = widened(any_bias);
  if (!runs_fused(x) || x.dim() != 2 || x.numel() == 0) return at::linear(x, widened(weight), bias);
  if (x.stride(1) != 1 && x.size(1) > 1) return linear(x.contiguous(), weight, bias);
  const MatmulPrecision precision = current_matmul_precision();
  Tensor out = new_rows(x.size(0), weight.size(0));
  if (bias.defined()) expect_vector("linear", out, bias);
  pack_weight(weight, precision)->multiply(x, out, bias);
  if (!c10::GradMode::is_enabled()) return out;
  return with_gradient(out, {x, weight, bias}, [=](const Tensor& d_out) -> std::vector<Tensor> {
    const GradientSink d_weight(weight);
    if (d_weight.wanted())
      PackedMatrix(x, precision).multiply(d_out.t(), d_weight.buffer(), d_weight.buffer());
    const GradientSink d_bias(bias);
    if (d_bias.wanted()) {
      const int64_t width = d_out.size(1);
      d_bias.add(
          sum_over_blocks(d_out.size(0), width, width, [&](kernels::Block block, float* sums) {
            kernels::add_column_sums(block, read_rows(d_out), sums);
          }));
    }
    return {x.requires_grad() ? PackedMatrix(weight, precision).multiply(d_out) : Tensor(),
            d_weight.result(), d_bias.result()};
  });
}

Tensor layer_norm(const Tensor& x, const Tensor& any_gain, const Tensor& any_bias,
                  kernels::Norm norm) {
  const Tensor gain = widened(any_gain);
  const Tensor bias = bias_or_zeros(any_bias, x.size(1), gain);
  expect_vector("layer_norm", x, gain);
  expect_vector("layer_norm", x, bias);
  const int64_t rows = x.size(0);
  const int64_t width = x.size(1);
  if (!runs_fused(x)) {
    if (norm.centred) return at::layer_norm(x, {width}, gain, bias, norm.epsilon);
    return x.mul(x.to(at::kFloat).square().mean(1, true).add(norm.epsilon).rsqrt())
        .mul(gain)
        .add(bias);
  }

  const Tensor out = new_rows(rows, width);
  const Tensor moments = new_rows(rows, 2);
  for_each_block(rows, width, [&](kernels::Block block) {
    kernels::layer_norm(block, read_rows(x), floats(gain), floats(bias), write_rows(out),
                        write_rows(moments), norm);
  });
  return with_gradient(out, {x, gain, bias}, [=](const Tensor& d_out) -> std::vector<Tensor> {
    const Tensor d_x = new_rows(rows, width);
    const Tensor both =
        sum_over_blocks(rows, width, 2 * width, [&](kernels::Block block, float* sums) {
          kernels::layer_norm_backward(block, read_rows(x), read_rows(moments), floats(gain),
                                       read_rows(d_out), write_rows(d_x), sums, sums + width, norm);
        });
    return {d_x, pass_gradient(gain, both.narrow(0, 0, width)),
            pass_gradient(bias, both.narrow(0, width, width))};
  });
}

Tensor drop(const Tensor& x, const Dropout& dropout) {
  if (dropout.rate() == 0 || !runs_fused(x)) return reference_dropout(x, dropout);
  const auto apply = [dropout](const Tensor& in) {
    Tensor out = new_rows(in.size(0), in.size(1));
    for_each_block(in.size(0), in.size(1), [&](kernels::Block block) {
      kernels::drop(block, read_rows(in), dropout.mask(), write_rows(out));
    });
    return out;
  };
  return with_gradient(apply(x), {x},
                       [=](const Tensor& d_out) { return std::vector{apply(d_out)}; });
}

Tensor gather_rows(const Tensor& x, std::span<const int32_t> rows) {
  return x.index_select(0, index_tensor(rows, x));
}

Tensor row_products(const Tensor& matrices, const Tensor& vectors) {
  const int64_t rows = vectors.size(0);
  const int64_t dim = vectors.size(1);
  TORCH_CHECK(matrices.size(0) == rows && matrices.size(1) % dim == 0, "row_products: sizes ",
              matrices.sizes(), " and ", vectors.sizes());
  const int64_t count = matrices.size(1) / dim;
  if (!runs_fused(matrices))
    return matrices.reshape({rows, count, dim}).bmm(vectors.unsqueeze(2)).squeeze(2);
  const Tensor out = new_rows(rows, count);
  for_each_block(rows, count * dim, [&](kernels::Block block) {
    kernels::row_products(block, dim, read_rows(matrices), read_rows(vectors), write_rows(out));
  });
  return with_gradient(out, {matrices, vectors}, [=](const Tensor& d_out) {
    std::vector gradients{new_rows(rows, count * dim), at::zeros({rows, dim}, at::kFloat)};
    for_each_block(rows, count * dim, [&](kernels::Block block) {
      kernels::row_products_backward(block, dim, read_rows(matrices), read_rows(vectors),
                                     read_rows(d_out), write_rows(gradients[0]),
                                     write_rows(gradients[1]));
    });
    return gradients;
  });
}

Tensor gaussian(at::IntArrayRef sizes, Random random) {
  return to_device(at::randn(sizes, at::detail::createCPUGenerator(random.next()), at::kFloat));
}

Tensor activate(const Tensor& x, const Tensor& any_bias, Activation activation,
                const Dropout& dropout) {
  const Tensor bias = bias_or_zeros(any_bias, x.size(1), x);
  expect_vector("activate", x, bias);
  if (!runs_fused(x))
    return reference_dropout(reference_activation(x.add(bias), activation), dropout);

  const int64_t rows = x.size(0);
  const int64_t in_width = x.size(1);
  const int64_t width = is_gated(activation) ? in_width / 2 : in_width;
  const Tensor out = new_rows(rows, width);
  for_each_block(rows, width, [&](kernels::Block block) {
    kernels::activate(block, activation, read_rows(x), floats(bias), dropout.mask(),
                      write_rows(out));
  });
  const Tensor saved = activation == Activation::relu ? out : x;
  return with_gradient(out, {x, bias}, [=](const Tensor& d_out) -> std::vector<Tensor> {
    const Tensor d_x = new_rows(rows, in_width);
    const Tensor d_bias =
        sum_over_blocks(rows, width, in_width, [&](kernels::Block block, float* sums) {
          kernels::activate_backward(block, activation, read_rows(saved), floats(bias),
                                     dropout.mask(), read_rows(d_out), write_rows(d_x), sums);
        });
    return {d_x, pass_gradient(bias, d_bias)};
  });
}

Tensor residual(const Tensor& x, const Tensor& branch, const Tensor& any_bias,
                const Dropout& dropout) {
  const Tensor bias = bias_or_zeros(any_bias, x.size(1), x);
  expect_vector("residual", x, bias);
  TORCH_CHECK(x.sizes() == branch.sizes(), "residual: sizes ", x.sizes(), " and ", branch.sizes());
  if (!runs_fused(x)) return x.add(reference_dropout(branch.add(bias), dropout));

  const int64_t rows = x.size(0);
  const int64_t width = x.size(1);
  const Tensor out = new_rows(rows, width);
  for_each_block(rows, width, [&](kernels::Block block) {
    kernels::residual(block, read_rows(x), read_rows(branch), floats(bias), dropout.mask(),
                      write_rows(out));
  });
  return with_gradient(out, {x, branch, bias}, [=](const Tensor& d_out) -> std::vector<Tensor> {
    const Tensor d_branch = new_rows(rows, width);
    const Tensor d_bias =
        sum_over_blocks(rows, width, width, [&](kernels::Block block, float* sums) {
          kernels::residual_backward(block, read_rows(d_out), dropout.mask(), write_rows(d_branch),
                                     sums);
        });
    return {d_out, d_branch, pass_gradient(bias, d_bias)};
  });
}

}  // namespace xtrain::ops
