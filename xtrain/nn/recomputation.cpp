#include "xtrain/nn/recomputation.h"

#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>

#include <optional>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/precision.h"

namespace xtrain::ops {
namespace {

thread_local int recomputations_under_way = 0;

// Runs `compute` as it ran at first, and returns the gradients of its inputs.
std::vector<Tensor> differentiate_again(std::vector<Tensor> inputs, Pass pass, bool is_mixed,
                                        const Recomputable& compute, const Tensor& d_result) {
  const c10::AutoGradMode with_gradients(true);
  ++recomputations_under_way;
  const auto leave = c10::make_scope_exit([] { --recomputations_under_way; });
  for (Tensor& input : inputs) {
    if (input.defined()) input = input.detach().requires_grad_(input.requires_grad());
  }
  std::optional<MixedPrecision> precision;
  if (is_mixed) precision.emplace();
  const Tensor result = compute(inputs, pass);
  precision.reset();
  if (result.requires_grad()) result.backward(d_result);
  std::vector<Tensor> gradients;
  for (const Tensor& input : inputs) gradients.push_back(input.defined() ? input.grad() : Tensor());
  return gradients;
}

}  // namespace

Tensor recomputed(const std::vector<Tensor>& inputs, const Packing& rows, Pass& pass,
                  const Recomputable& compute) {
  const Pass before = pass;
  // A device's own dropout must draw the same masks twice.
  const uint64_t seed = Pass(pass).draw().fork(rows.sentence_key(0)).next();
  Tensor result;
  {
    const c10::NoGradGuard no_gradients;
    seed_device(seed);
    result = compute(inputs, pass);
  }
  forget_cast_weights();
  // The parameters need their gradients even if no input has one.
  std::vector<Tensor> tracked = inputs;
  tracked.push_back(result.new_empty({0}).requires_grad_());
  return with_gradient(result, tracked,
                       [=, is_mixed = is_precision_mixed()](const Tensor& d_result) {
                         seed_device(seed);
                         std::vector<Tensor> gradients =
                             differentiate_again(inputs, before, is_mixed, compute, d_result);
                         gradients.emplace_back();
                         return gradients;
                       });
}

bool is_recomputing() { return recomputations_under_way > 0; }

}  // namespace xtrain::ops
