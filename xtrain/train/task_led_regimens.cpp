#include "xtrain/train/task_led_regimens.h"

#include <numeric>
#include "xtrain/data/epoch.h"

namespace xtrain {

SameBatchMultiTaskTrainingRegimen::SameBatchMultiTaskTrainingRegimen(const Args& args,
                                                                     Context& context)
    : MultiTaskRegimen(args.multi, context),
      batches_(args.n_task_steps),
      update_every_(args.update_every) {
  batches_.resize(task_count(), 1);
}

std::vector<TrainingTask*> SameBatchMultiTaskTrainingRegimen::window(int64_t /*step*/) {
  std::vector<TrainingTask*> suppliers;
  for (int repeat = 0; repeat < update_every_; ++repeat) {
    for (size_t i = 0; i < task_count(); ++i)
      suppliers.insert(suppliers.end(), batches_[i], &task(i));
  }
  return suppliers;
}

std::optional<int64_t> SameBatchMultiTaskTrainingRegimen::planned_updates() {
  return updates_within(task(0).limits(), task(0).feed().epoch().batch_count(),
                        static_cast<double>(batches_[0]) * update_every_);
}

void AlternatingBatchMultiTaskTrainingRegimen::Args::check(Problems& problems) const {
  multi.expect_one_each("task_weights", task_weights.size(), problems);
  multi.check_first_leads(problems);
  if (update_every_within > 1 && update_every_across > 1) {
    problems.error("update_every_across",
                   "update_every_within and update_every_across cannot both be above 1");
  }
  if (task_weights.empty()) return;
  if (const double sum = std::reduce(task_weights.begin(), task_weights.end());
      std::abs(sum - 1) > 1e-6) {
    problems.error("task_weights", fmt::format("task_weights must sum to 1, got {:g}", sum));
  } else if (task_weights[0] == 0) {
    problems.error("task_weights", "the first task decides, so its weight must be above 0");
  }
}

AlternatingBatchMultiTaskTrainingRegimen::AlternatingBatchMultiTaskTrainingRegimen(const Args& args,
                                                                                   Context& context)
    : MultiTaskRegimen(args.multi, context),
      weights_(args.task_weights),
      within_(args.update_every_within),
      across_(args.update_every_across) {
  weights_.resize(task_count(), 1 / static_cast<double>(task_count()));
}

std::vector<TrainingTask*> AlternatingBatchMultiTaskTrainingRegimen::window(int64_t step) {
  std::vector<TrainingTask*> suppliers;
  for (int i = 0; i < across_; ++i)
    suppliers.insert(suppliers.end(), within_, &draw((step * across_) + i, weights_));
  return suppliers;
}

std::optional<int64_t> AlternatingBatchMultiTaskTrainingRegimen::planned_updates() {
  return updates_within(task(0).limits(), task(0).feed().epoch().batch_count(),
                        weights_[0] * within_ * across_);
}

void SerialMultiTaskTrainingRegimen::Args::check(Problems& problems) const {
  for (const Child<TrainingTask>& child : multi.tasks) {
    if (const auto* task = child.args_if<SimpleTrainingTask>())
      check_stage(multi.common, task->limits, task->dev, problems);
  }
}

std::vector<TrainingTask*> SerialMultiTaskTrainingRegimen::window(int64_t /*step*/) {
  std::vector<TrainingTask*> suppliers(update_every_, &task(current_));
  return suppliers;
}

std::optional<int64_t> SerialMultiTaskTrainingRegimen::planned_updates() {
  int64_t total = 0;
  for (TrainingTask* own : tasks()) {
    const auto updates =
        updates_within(own->limits(), own->feed().epoch().batch_count(), update_every_);
    if (!updates) return std::nullopt;
    total += *updates;
  }
  return total;
}

TrainingStage& SerialMultiTaskTrainingRegimen::stage() {
  if (!stage_) stage_.emplace(task(current_), std::vector<TrainingTask*>(), start_);
  return *stage_;
}

void SerialMultiTaskTrainingRegimen::begin_next_stage(int64_t step, double seconds) {
  ++current_;
  start_ = {step, seconds};
  stage_.reset();
}

void SerialMultiTaskTrainingRegimen::exchange(const State& state) {
  state.field("task", current_);
  state.field("start_step", start_.step);
  state.field("start_seconds", start_.seconds);
  if (state.restoring()) stage_.reset();
}

}  // namespace xtrain
