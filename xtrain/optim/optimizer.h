#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <map>
#include "xtrain/base/state.h"
#include "xtrain/config/component.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/optim/noise_filter.h"
#include "xtrain/optim/schedule.h"

namespace xtrain {

// The arguments that all optimizers share.
struct OptimizerArgs {
  std::optional<double> rescale_grads = 5.0;
  bool skip_noisy = false;
  Child<Schedule> schedule{};
  std::map<std::string, std::string> rate_factors{};

  void check(Problems& problems) const;
};

constexpr std::tuple kOptimizerRows{
    arg("rescale_grads", &OptimizerArgs::rescale_grads,
        "Clip the gradient's norm to this; 0 or null for no clipping.")
        .at_least(0),
    arg("skip_noisy", &OptimizerArgs::skip_noisy,
        "Skip an update whose log gradient norm is 4 deviations from the mean of the last 100."),
    arg("schedule", &OptimizerArgs::schedule,
        "Changes the rate over time. Without one it is constant."),
    arg("rate_factors", &OptimizerArgs::rate_factors,
        "By config path, as in `{model.encoder: 0.1}`: multiplies the rate of the weights under "
        "it. The longest path counts, and 0 freezes.")};

// Updates the weights from their accumulated gradients. This base class does what all optimizers
// share: clipping, skipping non-finite or noisy updates, the learning rate (base rate times
// schedule, plateau decay and each group's factor), and saving the moments. A subclass supplies the
// update rule.
class Optimizer : public Component, public Stateful {
 public:
  static constexpr std::string_view kind = "optimizer";

  enum class Outcome : uint8_t { applied, non_finite, noisy };

  struct Update {
    Outcome outcome;
    double gradient_norm;  // Before clipping.
  };

  // One parameter group and its optimizer state.
  struct Slot {
    Named<ParameterGroup> group;
    std::vector<Tensor> moments;  // Each is laid out like the group's flat weights.
    int64_t updates = 0;          // Since the moments were last zero.
  };

  // The same stretch of a group's weights, gradients and moments.
  struct Slice {
    Tensor weights;
    Tensor gradients;
    std::vector<Tensor> moments;
    int64_t updates;
  };

  // Freezes groups, or sets their rates, by `rate_factors`. Call it before any gradients or copies
  // of the weights are made.
  void assign_rates(const ParameterGroups& groups) const;
  // Allocates gradients and moments for the groups that are not frozen.
  void attach(const ParameterGroups& groups);

  // Fixes the schedule's length, unless a restored state already has.
  void plan(std::optional<int64_t> updates);
  // Lets plan() set a new length, for a run whose limits have changed.
  void forget_plan() { planned_updates_.reset(); }
  std::optional<int64_t> planned_updates() const { return planned_updates_; }
  std::optional<int64_t> schedule_end() const;

  // Makes update number `step` (from 1) with the gradients times `scale`, and zeroes them. A group
  // whose gradient is all zero took no part, and does not move.
  Update update(int64_t step, double scale);

  // queue_update() is update() for a device, and does not wait for the result. A `loss` that is not
  // finite skips the update too. The numbers that it returns must be read back and given to
  // settle() before the next update.
  bool can_queue() const;
  Tensor queue_update(int64_t step, double scale, const Tensor& loss);
  Update settle(std::span<const double> figures);

  double rate(int64_t step) const;
  void decay(double factor) { decay_ *= factor; }
  // Clears the moments and their count, but neither the schedule nor the decays.
  void restart();

  const std::vector<Slot>& slots() const { return slots_; }
  virtual int moment_count() const = 0;

  void exchange(const State& state) override;

 protected:
  Optimizer(const OptimizerArgs& args, Context& context)
      : args_(args), schedule_(context.build(args.schedule)) {}

  virtual double base_rate(int64_t step) const = 0;
  // Moves the weights by the gradients times `scale`, and leaves the gradients zero.
  virtual void apply(const Slot& slot, double rate, double scale) const = 0;

 private:
  // Applies the rule and, unless `moves` is true on the device, undoes it.
  virtual void apply_if(const Tensor& moves, const Slot& slot, double rate, double scale) const;

  OptimizerArgs args_;
  std::shared_ptr<Schedule> schedule_;
  std::vector<Slot> slots_;
  std::optional<int64_t> planned_updates_;
  double decay_ = 1;
  NoiseFilter noise_filter_;
};

// An optimizer whose rule treats each weight on its own. A device updates a slice at a time, so
// that the copies and intermediate results are small whatever the model's size.
class ElementwiseOptimizer : public Optimizer {
 protected:
  using Optimizer::Optimizer;

  virtual void apply_to(const Slice& slice, double rate, double scale) const = 0;

 private:
  void apply(const Slot& slot, double rate, double scale) const final;
  void apply_if(const Tensor& moves, const Slot& slot, double rate, double scale) const final;
};

void register_optimizers(Registry& registry);

}  // namespace xtrain
