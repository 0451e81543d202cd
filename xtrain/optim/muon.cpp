#include "xtrain/optim/muon.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "xtrain/nn/runtime.h"
#include "xtrain/optim/orthogonalize.h"
#include "xtrain/optim/updates.h"

namespace xtrain {
namespace {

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

  // Each thread takes one matrix at a time, the largest first, so that it stays in one core's
  // cache.
  std::ranges::stable_sort(matrices, std::greater(), &MatrixPlace::size);
  const auto update = [&](const MatrixPlace& place) {
    const Tensor gradient = place.in(group.gradients()).mul_(scale);
    const Tensor velocity = place.in(slot.moments[0]).mul_(args_.momentum).add_(gradient);
    const double size = 0.2 * std::sqrt(std::max(place.rows, place.columns));
    place.in(group.weights())
        .mul_(1 - (rate * args_.weight_decay))
        .sub_(orthogonalize(gradient.add_(velocity, args_.momentum), args_.newton_schulz_steps),
              rate * size);
    gradient.zero_();
  };
  if (group.weights().is_cpu()) {
    for_each_job(std::ssize(matrices), [&](int64_t job) { update(matrices[job]); });
  } else {
    std::ranges::for_each(matrices, update);
  }
}

}  // namespace xtrain
