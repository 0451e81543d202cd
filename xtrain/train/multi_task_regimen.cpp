#include "xtrain/train/multi_task_regimen.h"

#include <numeric>
#include <set>

namespace xtrain {

void MultiTaskArgs::check(Problems& problems) const {
  std::set<const Blueprint*> distinct;
  for (const Child<TrainingTask>& task : tasks) {
    if (!distinct.insert(task.blueprint().get()).second)
      problems.error("tasks", "a task is listed twice");
  }
}

void MultiTaskArgs::expect_one_each(std::string_view name, size_t size, Problems& problems) const {
  if (size == 0 || size == tasks.size()) return;
  problems.error(name, fmt::format("{} needs one number for each of the {} tasks, got {}", name,
                                   tasks.size(), size));
}

void MultiTaskArgs::warn_of_unused_rules(size_t first, std::string_view reason,
                                         Problems& problems) const {
  for (size_t i = first; i < tasks.size(); ++i) {
    const auto* task = tasks[i].args_if<SimpleTrainingTask>();
    if (task == nullptr || !can_end(task->limits, task->dev.plateau)) continue;
    problems.warn(
        "tasks", fmt::format("the limits, lr_decay and stop_patience of task {} have no effect: {}",
                             i, reason));
  }
}

void MultiTaskArgs::check_first_leads(Problems& problems) const {
  warn_of_unused_rules(1, "the first task decides", problems);
  if (const auto* first = tasks[0].args_if<SimpleTrainingTask>()) {
    check_stage(common, first->limits, first->dev, problems);
  }
}

std::vector<TrainingTask*> MultiTaskRegimen::tasks() {
  std::vector<TrainingTask*> all;
  for (const auto& own : tasks_) all.push_back(own.get());
  return all;
}

TrainingTask& MultiTaskRegimen::draw(int64_t number, std::span<const double> weights) const {
  double left = random_.fork(number).uniform() * std::reduce(weights.begin(), weights.end());
  size_t chosen = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0 && left >= 0) chosen = i;
    left -= weights[i];
  }
  return task(chosen);
}

}  // namespace xtrain
