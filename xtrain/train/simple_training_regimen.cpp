#include "xtrain/train/simple_training_regimen.h"

#include <algorithm>
#include "xtrain/data/epoch.h"

namespace xtrain {

void SimpleTrainingRegimen::Args::check(Problems& problems) const {
  if (problems.defaulted("trainer") && task.limits.run_for_epochs != 0) {
    if (task.model.has(kNeedsWarmup)) {
      problems.warn(
          "trainer",
          fmt::format("a {} learns badly with the default trainer, plain SGD; try trainer: "
                      "!AdamTrainer {{schedule: !InverseSqrtSchedule {{warmup: 400}}}}",
                      task.model.tag()));
    } else if (task.model.has_within(kReadsAnnotatedFiles)) {
      problems.warn("trainer",
                    "this model learns badly with the default trainer, plain SGD; try trainer: "
                    "!AdamTrainer {alpha: 0.003}");
    }
  }
  check_stage(common, task.limits, task.dev, problems);
}

std::vector<TrainingTask*> SimpleTrainingRegimen::window(int64_t /*step*/) {
  std::vector<TrainingTask*> suppliers(update_every_, &task_);
  return suppliers;
}

std::optional<int64_t> SimpleTrainingRegimen::planned_updates() {
  return updates_within(task_.limits(), task_.feed().epoch().batch_count(),
                        static_cast<double>(update_every_));
}

}  // namespace xtrain
