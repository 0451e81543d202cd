#include "xtrain/train/regimen.h"

#include <set>

#include <algorithm>
#include "xtrain/train/epoch_timer.h"
#include "xtrain/train/progress_bar.h"
#include "xtrain/train/reducers.h"
#include "xtrain/train/simple_training_regimen.h"
#include "xtrain/train/step_schedule_regimen.h"
#include "xtrain/train/task_led_regimens.h"
#include "xtrain/train/temperature_regimen.h"

namespace xtrain {
namespace {

const ReducerArgs* reducer_args(const Child<Attachment>& attachment) {
  if (const auto* args = attachment.args_if<LambdaReducer>()) return &args->common;
  if (const auto* args = attachment.args_if<MeanReducer>()) return &args->common;
  return attachment.args_if<SumReducer>();
}

}  // namespace

void RegimenArgs::check(Problems& problems) const {
  std::set<std::string> names;
  for (const Child<Attachment>& attachment : attachments) {
    const ReducerArgs* reducer = reducer_args(attachment);
    if (reducer != nullptr && !names.insert(reducer->name).second) {
      problems.error("attachments", fmt::format("two reducers are named '{}'", reducer->name));
    }
  }
}

TrainingRegimen::TrainingRegimen(const RegimenArgs& args, Context& context)
    : settings_(args),
      optimizer_(context.build(args.trainer)),
      checkpoint_policy_(context.build(args.keep_checkpoints)) {
  if (!checkpoint_policy_ && args.save_num_checkpoints > 1) {
    checkpoint_policy_ = std::make_shared<KeepCheckpoints>(
        KeepCheckpoints::Args{args.save_num_checkpoints, KeepWhich::best});
  }
  for (const Child<Attachment>& child : args.attachments) {
    attachments_.push_back(
        {child.blueprint()->path, context.build(child), std::string(child.tag())});
  }
}

void check_stage(const RegimenArgs& regimen, const Limits& limits, const DevArgs& dev,
                 Problems& problems) {
  if (!can_end(limits, dev.dev_tasks.empty() ? PlateauRules() : dev.plateau)) {
    problems.warn("run_for_epochs",
                  "nothing will end this training; set run_for_epochs, or stop it with Ctrl-C");
  }
  if (!dev.dev_tasks.empty()) return;
  const auto* policy = regimen.keep_checkpoints.args_if<KeepCheckpoints>();
  if (policy != nullptr && policy->which == KeepWhich::best) {
    problems.error("keep_checkpoints",
                   "keeping the best checkpoints needs a dev score; add dev_tasks");
  }
  if (regimen.dev_zero) problems.warn("dev_zero", "dev_zero scores nothing without dev_tasks");
}

TrainingStage& TrainingRegimen::stage() {
  if (!first_tasks_stage_) {
    const std::vector<TrainingTask*> all = tasks();
    first_tasks_stage_.emplace(*all.at(0), std::vector(all.begin() + 1, all.end()));
  }
  return *first_tasks_stage_;
}

std::string TrainingRegimen::label_of(const TrainingTask& task) {
  const std::vector<TrainingTask*> all = tasks();
  if (std::ranges::count(all, task.name(), &TrainingTask::name) == 1) return task.name();
  return fmt::format("task {}", std::ranges::find(all, &task) - all.begin());
}

void register_training(Registry& registry) {
  registry.add<SimpleTrainingTask>();
  registry.add<SimpleTrainingRegimen>();
  registry.add<SameBatchMultiTaskTrainingRegimen>();
  registry.add<AlternatingBatchMultiTaskTrainingRegimen>();
  registry.add<SerialMultiTaskTrainingRegimen>();
  registry.add<StepScheduleMultiTaskTrainingRegimen>();
  registry.add<TemperatureMultiTaskTrainingRegimen>();
  registry.add<TrainLossTracker>();
  registry.add<DevLossTracker>();
  registry.add<KeepCheckpoints>();
  registry.add<EpochTimer>();
  registry.add<ProgressBar>();
  registry.add<LambdaReducer>();
  registry.add<SumReducer>();
  registry.add<MeanReducer>();
}

}  // namespace xtrain
