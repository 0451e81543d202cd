#include "xtrain/optim/muon.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "xtrain/nn/runtime.h"
#include "xtrain/optim/updates.h"

namespace xtrain {
namespace {

constexpr int kNewtonSchulzSteps = 5;

// X <- P X, where P = 3.4445 I - 4.775 A + 2.0315 A^2 and A = X X^T.
Tensor newton_schulz_factor(const Tensor& gram) {
  Tensor factor = gram.addmm(gram, gram, /*beta=*/-4.775, /*alpha=*/2.0315);
  factor.diagonal().add_(3.4445);
  return factor;
}

struct MatrixPlace {
  int64_t offset;
  int64_t rows;
  int64_t columns;

  int64_t size() const { return rows * columns; }
  Tensor in(const Tensor& flat) const {
    return flat.narrow(0, offset, size()).view({rows, columns});
  }
};

}  // namespace

Tensor orthogonalize(const Tensor& matrix) {
  const bool tall = matrix.size(0) > matrix.size(1);
  Tensor x = (tall ? matrix.t() : matrix).div(matrix.norm().add(1e-12));
  if (x.size(1) < 2 * x.size(0)) {
    for (int step = 0; step < kNewtonSchulzSteps; ++step) {
      x = newton_schulz_factor(x.mm(x.t())).mm(x);
    }
    return tall ? x.t() : x;
  }
  // The same steps on the small side alone: the next A is P A P, and the Ps are multiplied up.
  // Rounding errors in A grow twelvefold a step, so it is taken afresh from X halfway.
  for (const int steps : {kNewtonSchulzSteps / 2, kNewtonSchulzSteps - (kNewtonSchulzSteps / 2)}) {
    Tensor gram = x.mm(x.t());
    Tensor product;
    for (int step = 0; step < steps; ++step) {
      const Tensor factor = newton_schulz_factor(gram);
      product = step == 0 ? factor : factor.mm(product);
      if (step + 1 < steps) gram = factor.mm(gram).mm(factor);
    }
    x = product.mm(x);
  }
  return tall ? x.t() : x;
}

void MuonTrainer::apply(const Slot& slot, double rate, double scale) const {
  const ParameterGroup& group = *slot.group.object;
  const kernels::AdamStep adam = args_.moments.step(slot.updates, rate * args_.adam_scale, scale);
  std::vector<MatrixPlace> matrices;
  for (const Parameter& parameter : group.parameters()) {
    for (int64_t i = 0; i < parameter.matrices; ++i) {
      matrices.push_back({parameter.offset + (i * parameter.size / parameter.matrices),
                          parameter.shape[0] / parameter.matrices, parameter.shape[1]});
    }
    if (parameter.matrices > 0) continue;
    const auto own = [&](const Tensor& flat) {
      return flat.narrow(0, parameter.offset, parameter.size);
    };
    ops::adam_update(adam, own(group.weights()), own(group.gradients()), own(slot.moments[0]),
                     own(slot.moments[1]), {});
  }

  // A matrix to a thread, the largest first: each then stays in one core's cache.
  std::ranges::stable_sort(matrices, std::greater(), &MatrixPlace::size);
  for_each_job(std::ssize(matrices), [&](int64_t job) {
    const MatrixPlace& place = matrices[job];
    const Tensor gradient = place.in(group.gradients()).mul_(scale);
    const Tensor velocity = place.in(slot.moments[0]).mul_(args_.momentum).add_(gradient);
    const double size = 0.2 * std::sqrt(std::max(place.rows, place.columns));
    place.in(group.weights())
        .mul_(1 - (rate * args_.weight_decay))
        .sub_(orthogonalize(gradient.add_(velocity, args_.momentum)), rate * size);
    gradient.zero_();
  });
}

}  // namespace xtrain
