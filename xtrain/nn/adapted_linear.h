#pragma once

#include <optional>
#include <vector>

#include "xtrain/nn/layers.h"

namespace xtrain::nn {

// Where low-rank adapters (LoRA; Hu et al., 2021) are declared, and their form.
struct Adapters {
  Scope scope;
  int64_t rank;
  double scale;
};

// The scopes in which a layer declares its weights and, if it has any, its adapters.
struct Place {
  Scope scope;
  std::optional<Adapters> adapters{};

  Place operator/(std::string_view name) const {
    Place inner{scope / name, adapters};
    if (inner.adapters) inner.adapters->scope = inner.adapters->scope / name;
    return inner;
  }
};

// A Linear with an optional LoRA adapter, which adds `scale * up * down` to each of its maps. The
// adapter starts at zero.
class AdaptedLinear {
 public:
  AdaptedLinear(const Place& place, int64_t inputs, int64_t outputs, int64_t count, Bias has_bias);

  Tensor operator()(const Tensor& x) const { return adapt(base_(x), x); }
  Tensor without_bias(const Tensor& x) const { return adapt(base_.without_bias(x), x); }
  const Tensor& bias() const { return base_.bias; }

 private:
  Tensor adapt(const Tensor& result, const Tensor& x) const;

  Linear base_;
  Tensor down_;              // [count * rank, inputs]
  std::vector<Tensor> ups_;  // Each [outputs, rank].
  double scale_ = 0;
};

}  // namespace xtrain::nn
