#include "xtrain/train/simple_training_regimen.h"

#include <algorithm>

namespace xtrain {

void SimpleTrainingRegimen::Args::check(Problems& problems) const {
  if (task.model.tag() == "Transformer" && problems.defaulted("trainer") &&
      task.limits.run_for_epochs != 0) {
    problems.warn("trainer",
                  "a Transformer learns badly with the default trainer, plain SGD; try trainer: "
                  "!AdamTrainer {schedule: !InverseSqrtSchedule {warmup: 400}}");
  }
  const auto* policy = common.keep_checkpoints.args_if<KeepCheckpoints>();
  if (policy != nullptr && policy->which == Shelving::best && task.dev.dev_tasks.empty()) {
    problems.error("keep_checkpoints",
                   "keeping the best checkpoints needs a dev score; add dev_tasks");
  }
  if (common.dev_zero && task.dev.dev_tasks.empty()) {
    problems.warn("dev_zero", "dev_zero scores nothing without dev_tasks");
  }
}

std::vector<TrainingTask*> SimpleTrainingRegimen::window(int64_t /*step*/) {
  std::vector<TrainingTask*> suppliers(update_every_, &task_);
  return suppliers;
}

std::optional<int64_t> SimpleTrainingRegimen::planned_updates() {
  const Limits& limits = task_.limits();
  if (!limits.run_for_epochs) return limits.run_for_steps;
  constexpr int64_t kAsGoodAsEndless = 1'000'000'000;  // Keeps the product in range.
  const auto batches = std::min(*limits.run_for_epochs, kAsGoodAsEndless) *
                       static_cast<int64_t>(task_.feed().epoch().batch_count());
  const int64_t updates = (batches + update_every_ - 1) / update_every_;
  return std::min(updates, limits.run_for_steps.value_or(updates));
}

}  // namespace xtrain
