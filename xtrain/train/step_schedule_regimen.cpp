#include "xtrain/train/step_schedule_regimen.h"

#include <algorithm>

namespace xtrain {

void StepScheduleMultiTaskTrainingRegimen::Args::check(Problems& problems) const {
  common.multi.expect_one_each("pretrain_steps", pretrain_steps.size(), problems);
  common.multi.expect_one_each("train_steps", train_steps.size(), problems);
  check_stage(common.multi.common, {.run_for_epochs = 1}, common.all_dev(), problems);
  for (const Child<TrainingTask>& child : common.multi.tasks) {
    const auto* task = child.args_if<SimpleTrainingTask>();
    if (task != nullptr && (task->feed.reload_command || task->feed.sample_train_sents)) {
      problems.error(
          "tasks",
          "reload_command and sample_train_sents need epochs, and a step schedule has none");
    }
  }
}

StepScheduleMultiTaskTrainingRegimen::StepScheduleMultiTaskTrainingRegimen(const Args& args,
                                                                           Context& context)
    : JointRegimen(args.common, context), args_(args) {
  args_.pretrain_steps.resize(task_count());
  for (TrainingTask* own : tasks()) labels_.push_back(label_of(*own));
}

int64_t StepScheduleMultiTaskTrainingRegimen::batches_owed(size_t i) const {
  return std::max<int64_t>(
      0, ((args_.pretrain_steps[i] + args_.train_steps[i]) * update_every()) - batches_taken(i));
}

std::vector<TrainingTask*> StepScheduleMultiTaskTrainingRegimen::window(int64_t step) {
  TrainingTask* chosen = nullptr;
  std::vector<double> owed;
  for (size_t i = 0; i < task_count() && chosen == nullptr; ++i) {
    if (batches_taken(i) < args_.pretrain_steps[i] * update_every()) chosen = &task(i);
    owed.push_back(static_cast<double>(batches_owed(i)));
  }
  std::vector suppliers(update_every(), chosen != nullptr ? chosen : &draw(step, owed));
  return suppliers;
}

std::optional<int64_t> StepScheduleMultiTaskTrainingRegimen::planned_updates() {
  return std::min(place().size, args_.run_for_steps.value_or(place().size));
}

TrainingStage::Place StepScheduleMultiTaskTrainingRegimen::place() const {
  int64_t taken = 0;
  int64_t owed = 0;
  for (size_t i = 0; i < task_count(); ++i) {
    taken += batches_taken(i);
    owed += batches_owed(i);
  }
  const int64_t steps = taken / update_every();
  return {.epoch = begun_ || owed == 0 ? 1 : 0,
          .in_epoch = begun_ && (owed > 0 || ended_after_ != steps),
          .done = steps,
          .size = std::max<int64_t>(1, (taken + owed) / update_every()),
          .unit = "steps",
          .batches_left = owed};
}

bool StepScheduleMultiTaskTrainingRegimen::end_epoch_if_done() {
  const Place at = place();
  if (!at.in_epoch || at.batches_left > 0) return false;
  ended_after_ = at.done;
  return true;
}

std::map<std::string, int64_t> StepScheduleMultiTaskTrainingRegimen::steps_made() const {
  std::map<std::string, int64_t> steps;
  for (size_t i = 0; i < task_count(); ++i) steps[labels_[i]] = batches_taken(i) / update_every();
  return steps;
}

void StepScheduleMultiTaskTrainingRegimen::exchange(const State& state) {
  JointRegimen::exchange(state);
  state.field("begun", begun_);
  state.field("ended_after", ended_after_);
  state.field("checked_step", checked_step_);
}

}  // namespace xtrain
