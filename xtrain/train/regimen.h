#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "xtrain/models/loss_calculator.h"
#include "xtrain/optim/optimizer.h"
#include "xtrain/train/events.h"
#include "xtrain/train/keep_checkpoints.h"
#include "xtrain/train/training_stage.h"
#include "xtrain/train/training_task.h"

namespace xtrain {

// The arguments that all regimens share.
struct RegimenArgs {
  Child<Optimizer> trainer{"!SimpleSGDTrainer {}"};
  bool dev_zero = false;
  LossCombination loss_comb_method = LossCombination::sum;
  std::optional<double> ema_decay{};
  Child<KeepCheckpoints> keep_checkpoints{};
  int save_num_checkpoints = 1;
  double save_every_minutes = 5;
  int max_non_finite_updates = 20;
  std::vector<Child<Attachment>> attachments{};

  void check(Problems& problems) const;
};

constexpr std::tuple kRegimenRows{
    arg("trainer", &RegimenArgs::trainer, "The optimizer."),
    arg("dev_zero", &RegimenArgs::dev_zero,
        "Make a checkpoint before the first update; it is the first best."),
    arg("loss_comb_method", &RegimenArgs::loss_comb_method, kLossCombinationHelp)
        .or_global("loss_comb_method"),
    arg("ema_decay", &RegimenArgs::ema_decay,
        "Evaluate and save a moving average of the weights, which keeps this share of itself at "
        "each update.")
        .above(0)
        .below(1),
    arg("keep_checkpoints", &RegimenArgs::keep_checkpoints,
        "Keep more checkpoints than the best, and perhaps average them."),
    arg("save_num_checkpoints", &RegimenArgs::save_num_checkpoints,
        "Without `keep_checkpoints`: keep so many of the best.")
        .or_global("save_num_checkpoints")
        .at_least(1),
    arg("save_every_minutes", &RegimenArgs::save_every_minutes,
        "The longest time between saves of the resumable state; 0 saves after every update.")
        .at_least(0)
        .may_change(),
    arg("max_non_finite_updates", &RegimenArgs::max_non_finite_updates,
        "Fail after this many updates in a row are skipped for a loss or gradient that is not "
        "finite.")
        .at_least(1)
        .may_change(),
    arg("attachments", &RegimenArgs::attachments, "Called on training's events, in this order.")
        .may_change(),
    Retired{"commandline_args", "", "the command line is read by xtrain itself"}};

// Checks a regimen's arguments against the limits and dev tasks of one of its stages.
void check_stage(const RegimenArgs& regimen, const Limits& limits, const DevArgs& dev,
                 Problems& problems);

// The training strategy: it owns the tasks and the optimizer, and says which tasks supply the
// batches of each update and which TrainingStage is current. Subclasses implement single-task
// training and the multi-task schedules. The loop itself is the Runner's.
class TrainingRegimen : public Component {
 public:
  static constexpr std::string_view kind = "training regimen";

  virtual std::vector<TrainingTask*> tasks() = 0;
  // The accumulation window of update `step`: for each of its batches, the task that supplies it.
  virtual std::vector<TrainingTask*> window(int64_t step) = 0;
  // How many updates the run would make without stopping early, if that can be told.
  virtual std::optional<int64_t> planned_updates() = 0;

  // Called once the tasks have read their data, and any saved state is in place.
  virtual void prepare() {}
  // The current stage. By default it follows the first task.
  virtual TrainingStage& stage();
  // Whether another stage follows the current one.
  virtual bool has_next_stage() const { return false; }
  virtual void begin_next_stage(int64_t /*step*/, double /*seconds*/) {}

  // The task's name, or "task N" if another task has the same name.
  std::string label_of(const TrainingTask& task);

  const RegimenArgs& settings() const { return settings_; }
  Optimizer& optimizer() const { return *optimizer_; }
  const std::shared_ptr<KeepCheckpoints>& checkpoint_policy() const { return checkpoint_policy_; }
  const std::vector<Named<Attachment>>& attachments() const { return attachments_; }

 protected:
  TrainingRegimen(const RegimenArgs& args, Context& context);

 private:
  RegimenArgs settings_;
  std::shared_ptr<Optimizer> optimizer_;
  std::shared_ptr<KeepCheckpoints> checkpoint_policy_;
  std::vector<Named<Attachment>> attachments_;
  std::optional<TaskStage> first_tasks_stage_;
};

void register_training(Registry& registry);

}  // namespace xtrain
