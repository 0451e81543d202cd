#include "xtrain/optim/optimizer.h"

#include <ATen/ops/zeros_like.h>

#include <cmath>
#include <numeric>

#include "xtrain/optim/adam.h"
#include "xtrain/optim/classic_trainers.h"
#include "xtrain/optim/muon.h"
#include "xtrain/optim/sgd.h"
#include "xtrain/optim/updates.h"

namespace xtrain {

void Optimizer::attach(const ParameterGroups& groups) {
  for (const Named<ParameterGroup>& group : groups) {
    if (group.object->frozen()) continue;
    group.object->start_training();
    Slot& slot = slots_.emplace_back(group);
    for (int i = 0; i < moment_count(); ++i) {
      slot.moments.push_back(at::zeros_like(group.object->weights()));
    }
  }
}

void Optimizer::plan(std::optional<int64_t> updates) {
  if (!planned_updates_) planned_updates_ = updates;
  if (schedule_ && schedule_->needs_plan() && !planned_updates_) {
    throw InputError("the schedule needs the run's length: set run_for_epochs or run_for_steps");
  }
}

std::optional<int64_t> Optimizer::schedule_end() const {
  return schedule_ ? schedule_->end(planned_updates_) : std::nullopt;
}

double Optimizer::rate(int64_t step) const {
  return base_rate(step) * decay_ * (schedule_ ? schedule_->factor(step, planned_updates_) : 1);
}

Optimizer::Update Optimizer::update(int64_t step, double scale) {
  std::vector<double> squares;
  squares.reserve(slots_.size());
  for (const Slot& slot : slots_) {
    squares.push_back(ops::sum_of_squares(slot.group.object->gradients()));
  }
  const double norm = scale * std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));

  if (!std::isfinite(norm) || (args_.skip_noisy && noise_filter_.is_noisy(norm))) {
    for (const Slot& slot : slots_) slot.group.object->gradients().zero_();
    return {std::isfinite(norm) ? Outcome::noisy : Outcome::non_finite, norm};
  }
  if (const double limit = args_.rescale_grads.value_or(0); limit > 0 && norm > limit) {
    scale *= limit / norm;
  }
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (squares[i] == 0) continue;
    ++slots_[i].updates;
    apply(slots_[i], rate(step), scale);
  }
  return {Outcome::applied, norm};
}

void Optimizer::restart() {
  for (Slot& slot : slots_) {
    for (const Tensor& moment : slot.moments) moment.zero_();
    slot.updates = 0;
  }
}

void Optimizer::exchange(const State& state) {
  state.field("planned_updates", planned_updates_);
  state.field("decay", decay_);
  if (args_.skip_noisy) noise_filter_.exchange(state.within("noise"));
  for (Slot& slot : slots_) {
    const State own = state.within(slot.group.path);
    own.field("updates", slot.updates);
    for (size_t i = 0; i < slot.moments.size(); ++i) {
      own.field(fmt::format("moment_{}", i + 1), span_of(slot.moments[i]));
    }
  }
}

void register_optimizers(Registry& registry) {
  register_schedules(registry);
  registry.add<SimpleSGDTrainer>();
  registry.add<AdamTrainer>();
  registry.add<NoamTrainer>();
  registry.add<MuonTrainer>();
  registry.add<MomentumSGDTrainer>();
  registry.add<AdagradTrainer>();
  registry.add<AdadeltaTrainer>();
}

}  // namespace xtrain
