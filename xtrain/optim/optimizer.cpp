#include "xtrain/optim/optimizer.h"

#include <ATen/ops/isfinite.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>
#include <functional>
#include <numeric>

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/base/profile.h"
#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"
#include "xtrain/optim/adam.h"
#include "xtrain/optim/classic_trainers.h"
#include "xtrain/optim/muon.h"
#include "xtrain/optim/sgd.h"
#include "xtrain/optim/updates.h"

namespace xtrain {
namespace {

// Cuts a group into slices to update. The CPU takes it whole, since its kernels work in place.
std::vector<Optimizer::Slice> slices_of(const Optimizer::Slot& slot) {
  constexpr int64_t kSmallestSlice = 1 << 20;  // Each slice costs a few launches.
  constexpr int64_t kMostSlices = 8;
  const ParameterGroup& group = *slot.group.object;
  const int64_t size = group.weights().numel();
  const int64_t step =
      group.weights().is_cpu() ? size : std::max(kSmallestSlice, 1 + (size / kMostSlices));
  std::vector<Optimizer::Slice> slices;
  for (int64_t begin = 0; begin < size; begin += step) {
    const auto cut = [&](const Tensor& flat) { return flat.slice(0, begin, begin + step); };
    slices.push_back({cut(group.weights()), cut(group.gradients()), {}, slot.updates});
    for (const Tensor& moment : slot.moments) slices.back().moments.push_back(cut(moment));
  }
  return slices;
}

void undo_unless(const Tensor& moves, const Tensor& weights, const std::vector<Tensor>& moments,
                 const std::function<void()>& update) {
  std::vector<std::pair<Tensor, Tensor>> now_and_before{{weights, weights.clone()}};
  for (const Tensor& moment : moments) now_and_before.emplace_back(moment, moment.clone());
  update();
  for (auto& [now, before] : now_and_before) at::where_out(now, moves, now, before);
}

}  // namespace

void OptimizerArgs::check(Problems& problems) const {
  for (const auto& [path, text] : rate_factors) {
    const double factor = parse_number<double>(text).value_or(-1);
    if (std::isfinite(factor) && factor >= 0) continue;
    problems.error("rate_factors",
                   fmt::format("the factor of {} must be a number from 0, got '{}'", path, text));
  }
}

void Optimizer::assign_rates(const ParameterGroups& groups) const {
  std::vector<std::string> paths;
  std::map<ParameterGroup*, std::string> ruled_by;
  for (const Named<ParameterGroup>& group : groups) paths.push_back(group.path);
  // A path sorts before those under it, which therefore override it.
  for (const auto& [path, text] : args_.rate_factors) {
    const auto is_under = [&](const std::string& own) {
      return (own + ".").starts_with(path + ".");
    };
    if (std::ranges::none_of(paths, is_under)) {
      throw InputError("rate_factors: {} is no group of weights, and holds none. The groups are {}",
                       path, fmt::join(paths, ", "));
    }
    for (const Named<ParameterGroup>& group : groups) {
      if (is_under(group.path)) ruled_by[group.object.get()] = path;
    }
  }
  std::map<std::string, bool> has_effect;
  for (const auto& [group, path] : ruled_by) {
    const double factor = parse_number<double>(args_.rate_factors.at(path)).value();
    has_effect[path] |= factor == 0 || !group->frozen();
    group->set_trainers_factor(factor);
    if (factor == 0) group->freeze();
  }
  for (const auto& [path, effective] : has_effect) {
    if (!effective)
      throw InputError("rate_factors: {} cannot learn, since its model freezes it", path);
  }
  if (!groups.empty() &&
      std::ranges::all_of(groups, [](const auto& group) { return group.object->frozen(); })) {
    throw InputError("all weights are frozen, so there is nothing to train");
  }
}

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
  const InPhase phase(Phase::update);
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
    apply(slots_[i], rate(step) * slots_[i].group.object->rate_factor(), scale);
  }
  return {Outcome::applied, norm};
}

bool Optimizer::can_queue() const {
  return !args_.skip_noisy && !slots_.empty() && !slots_[0].group.object->weights().is_cpu();
}

// The host cannot know yet whether to skip the update, so each group is updated and, if need be,
// restored on the device.
Tensor Optimizer::queue_update(int64_t step, double scale, const Tensor& loss) {
  const InPhase phase(Phase::update);
  std::vector<Tensor> norms;
  for (const Slot& slot : slots_) norms.push_back(slot.group.object->gradients().norm());
  const Tensor norm = at::stack(norms).norm().mul(scale).add(loss.mul(0));
  std::vector figures{norm};
  for (size_t i = 0; i < slots_.size(); ++i) {
    Slot& slot = slots_[i];
    if (const double limit = args_.rescale_grads.value_or(0); limit > 0) {
      slot.group.object->gradients().div_(norm.div(limit).clamp_min(1));
    }
    const Tensor moves = at::isfinite(norm).logical_and(norms[i].gt(0));
    ++slot.updates;
    apply_if(moves, slot, rate(step) * slot.group.object->rate_factor(), scale);
    slot.group.object->gradients().zero_();  // A NaN may have reached the gaps between parameters.
    figures.push_back(moves.to(norm.scalar_type()));
  }
  return at::stack(figures);
}

void Optimizer::apply_if(const Tensor& moves, const Slot& slot, double rate, double scale) const {
  undo_unless(moves, slot.group.object->weights(), slot.moments, [&] { apply(slot, rate, scale); });
}

void ElementwiseOptimizer::apply(const Slot& slot, double rate, double scale) const {
  for (const Slice& slice : slices_of(slot)) apply_to(slice, rate, scale);
}

void ElementwiseOptimizer::apply_if(const Tensor& moves, const Slot& slot, double rate,
                                    double scale) const {
  for (const Slice& slice : slices_of(slot))
    undo_unless(moves, slice.weights, slice.moments, [&] { apply_to(slice, rate, scale); });
}

Optimizer::Update Optimizer::settle(std::span<const double> figures) {
  for (size_t i = 0; i < slots_.size(); ++i) slots_[i].updates -= figures[i + 1] == 0 ? 1 : 0;
  return {std::isfinite(figures[0]) ? Outcome::applied : Outcome::non_finite, figures[0]};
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
      exchange_tensor(own, fmt::format("moment_{}", i + 1), slot.moments[i]);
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
