#include "xtrain/nn/op_support.h"

#include "xtrain/nn/device.h"

#include <ATen/EmptyTensor.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>
#include <utility>

namespace xtrain::ops {
namespace {

constexpr int64_t kElementsWorthAThread = 16384;

struct Closure final : torch::CustomClassHolder {
  Tensor result;
  Backward backward;
  std::vector<bool> defined;  // Autograd sees only the defined inputs.
};

// The one autograd node behind every fused operation.
struct ClosureFunction : torch::autograd::Function<ClosureFunction> {
  static Tensor forward(torch::autograd::AutogradContext* context, at::TensorList /*inputs*/,
                        const c10::intrusive_ptr<Closure>& closure) {
    context->saved_data["closure"] = c10::IValue::make_capsule(closure);
    // Return an alias: the closure may hold the result, which must not own the closure in turn.
    return std::exchange(closure->result, {}).tensor_data();
  }

  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& d_results) {
    auto& closure = static_cast<Closure&>(*context->saved_data["closure"].toCapsule());
    TORCH_CHECK(closure.backward, "a fused operation can be differentiated only once");
    const std::vector<Tensor> all = std::exchange(closure.backward, {})(d_results[0].contiguous());
    torch::autograd::variable_list gradients;
    for (size_t i = 0; i < all.size(); ++i) {
      if (closure.defined[i]) gradients.push_back(all[i]);
    }
    gradients.emplace_back();  // The closure argument has no gradient.
    return gradients;
  }
};

bool is_tracked(const Tensor& x) { return x.defined() && x.requires_grad(); }

bool has_gradient_buffer(const Tensor& weight) {
  return is_tracked(weight) && weight.is_leaf() && weight.grad().defined() &&
         weight.grad().is_contiguous();
}

int64_t rows_worth_a_thread(int64_t width) { return 1 + (kElementsWorthAThread / (width + 1)); }

kernels::Block block_of(int64_t begin, int64_t end, int64_t width) {
  return {static_cast<size_t>(begin), static_cast<size_t>(end), static_cast<size_t>(width)};
}

}  // namespace

bool needs_gradient(std::span<const Tensor> inputs) {
  return c10::GradMode::is_enabled() && std::ranges::any_of(inputs, is_tracked);
}

Tensor with_gradient(const Tensor& result, const std::vector<Tensor>& inputs, Backward backward) {
  if (!needs_gradient(inputs)) return result;
  const auto closure = c10::make_intrusive<Closure>();
  closure->result = result;
  closure->backward = std::move(backward);
  std::vector<Tensor> defined;
  for (const Tensor& input : inputs) {
    closure->defined.push_back(input.defined());
    if (input.defined()) defined.push_back(input);
  }
  return ClosureFunction::apply(at::TensorList(defined), closure);
}

GradientSink::GradientSink(const Tensor& weight) : in_place_(has_gradient_buffer(weight)) {
  if (in_place_) {
    buffer_ = weight.grad();
  } else if (is_tracked(weight)) {
    buffer_ = at::zeros(weight.sizes(), weight.options());
  }
}

void GradientSink::add(const Tensor& gradient) const {
  if (wanted()) buffer_.add_(gradient);
}

Tensor pass_gradient(const Tensor& weight, const Tensor& gradient) {
  const GradientSink sink(weight);
  sink.add(gradient);
  return sink.result();
}

Tensor widened(const Tensor& weight) {
  return weight.defined() && weight.scalar_type() == at::kBFloat16 ? weight.to(at::kFloat) : weight;
}

Tensor bias_or_zeros(const Tensor& bias, int64_t width, const Tensor& like) {
  return bias.defined() ? widened(bias) : like.new_zeros({width});
}

kernels::ConstRows read_rows(const Tensor& x) {
  TORCH_CHECK(x.dim() == 2 && (x.stride(1) == 1 || x.size(1) == 1),
              "expected a matrix with contiguous rows, got sizes ", x.sizes(), " and strides ",
              x.strides());
  return {floats(x), static_cast<size_t>(x.stride(0))};
}

kernels::Rows write_rows(const Tensor& x) { return {x.data_ptr<float>(), read_rows(x).stride}; }

// Without the dispatcher, which costs as much as a kernel takes for one row.
Tensor new_rows(int64_t rows, int64_t width) {
  return at::detail::empty_cpu({rows, width}, at::kFloat);
}

void for_each_block(int64_t rows, int64_t width,
                    const std::function<void(kernels::Block)>& kernel) {
  for_each_part(rows, rows_worth_a_thread(width),
                [&](int64_t, int64_t begin, int64_t end) { kernel(block_of(begin, end, width)); });
}

Tensor sum_over_blocks(int64_t rows, int64_t width, int64_t sum_count,
                       const std::function<void(kernels::Block, float*)>& kernel) {
  constexpr int64_t kGap = 64;  // Keeps each thread's sums out of the next one's cache lines.
  const int64_t grain = rows_worth_a_thread(width);
  const Tensor sums = at::zeros({count_parts(rows, grain), sum_count + kGap}, at::kFloat);
  const kernels::Rows parts = write_rows(sums);
  for_each_part(rows, grain, [&](int64_t part, int64_t begin, int64_t end) {
    kernel(block_of(begin, end, width), parts[part]);
  });
  return sums.narrow(1, 0, sum_count).sum(0);
}

Tensor index_tensor(std::span<const int32_t> indices, const Tensor& like) {
  return to_device(at::tensor(at::ArrayRef(indices.data(), indices.size()), at::kLong),
                   like.device());
}

Tensor dropout_factors(const kernels::DropoutMask& mask, int64_t rows, int64_t width) {
  Tensor factors = new_rows(rows, width);
  const kernels::Rows out = write_rows(factors);
  for_each_block(rows, width, [&](kernels::Block block) {
    for (size_t row = block.begin; row < block.end; ++row) {
      for (uint32_t column = 0; column < width; ++column) {
        out[row][column] = mask.factor(row, column);
      }
    }
  });
  return factors;
}

Tensor reference_dropout(const Tensor& x, const Dropout& dropout) {
  if (dropout.rate() == 0) return x;
  if (!x.is_cpu() && !dropout.is_variational())
    return at::dropout(x, dropout.rate(), /*train=*/true);
  return x.mul(dropout.factors_for(x));
}

}  // namespace xtrain::ops
