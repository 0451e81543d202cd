#include "xtrain/optim/orthogonalize.h"

#include <algorithm>

#include "xtrain/nn/precision.h"
#include "xtrain/nn/products.h"
#include "xtrain/nn/runtime.h"

namespace xtrain {
namespace {

using kernels::MatmulPrecision;

Tensor product(const Tensor& left, const Tensor& right, MatmulPrecision factors) {
  return runs_fused(left) ? ops::PackedMatrix(right, factors).multiply(left) : left.mm(right);
}

Tensor symmetric_product(const Tensor& left, const Tensor& right,
                         MatmulPrecision factors = MatmulPrecision::float32) {
  return runs_fused(left) ? ops::PackedMatrix(right, factors).multiply_symmetric(left)
                          : left.mm(right);
}

// A step is X <- P X, where P = 3.4445 I - 4.775 A + 2.0315 A^2 and A = X X^T.
Tensor step_factor(const Tensor& gram, MatmulPrecision factors) {
  Tensor factor = symmetric_product(gram, gram, factors).mul_(2.0315).sub_(gram, 4.775);
  factor.diagonal().add_(3.4445);
  return factor;
}

// Several Newton-Schulz steps on the small Gram matrix alone: the next A is P A P, and the product
// of the Ps is returned. All are polynomials of the first A, so their products are symmetric.
// Rounding errors in A grow twelvefold a step, so this needs float32, and at most three steps.
Tensor factor_of_steps(const Tensor& x, int steps) {
  Tensor gram = symmetric_product(x, x.t());
  Tensor all;
  for (int step = 0; step < steps; ++step) {
    const Tensor factor = step_factor(gram, MatmulPrecision::float32);
    all = step == 0 ? factor : symmetric_product(factor, all);
    if (step + 1 < steps) gram = symmetric_product(symmetric_product(factor, gram), factor);
  }
  return all;
}

}  // namespace

Tensor orthogonalize(const Tensor& matrix, int steps) {
  const MatmulPrecision factors = training_matmul_precision();
  const bool tall = matrix.size(0) > matrix.size(1);
  Tensor x = matrix.contiguous().div(matrix.norm().add(1e-12));
  const auto wide = [&] { return tall ? x.t() : x; };
  const bool on_small_side = wide().size(1) >= 2 * wide().size(0);
  while (steps > 0) {
    const int taken = on_small_side ? (steps == 3 ? 3 : std::min(steps, 2)) : 1;
    const Tensor factor =
        on_small_side ? factor_of_steps(wide(), taken)
                      : step_factor(symmetric_product(wide(), wide().t(), factors), factors);
    x = tall ? product(x, factor, factors) : product(factor, x, factors);
    steps -= taken;
  }
  return x;
}

}  // namespace xtrain
