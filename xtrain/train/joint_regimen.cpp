#include "xtrain/train/joint_regimen.h"

#include <algorithm>

namespace xtrain {

DevArgs SelfLedArgs::all_dev() const {
  DevArgs all{dev_tasks, dev_combinator, plateau};
  for (const Child<TrainingTask>& child : multi.tasks) {
    if (const auto* task = child.args_if<SimpleTrainingTask>()) {
      std::ranges::copy(task->dev.dev_tasks, std::back_inserter(all.dev_tasks));
    }
  }
  return all;
}

void SelfLedArgs::check(Problems& problems) const {
  all_dev().check(problems);
  multi.warn_of_unused_rules(0, "give them to the regimen", problems);
  for (const Child<TrainingTask>& child : multi.tasks) {
    const auto* task = child.args_if<SimpleTrainingTask>();
    if (task == nullptr) continue;
    if (task->sentences_between_checkpoints() > 0 || task->dev_every_epochs > 1) {
      problems.warn("tasks", "a task's dev_every has no effect: the regimen makes the checkpoints");
    }
    if (task->dev.dev_combinator && (dev_combinator || !dev_tasks.empty())) {
      problems.warn("tasks",
                    "a task's dev_combinator has no effect: the regimen's own scores decide");
    }
  }
}

JointRegimen::JointRegimen(const SelfLedArgs& args, Context& context)
    : MultiTaskRegimen(args.multi, context),
      name_(args.name),
      update_every_(args.update_every),
      validator_({args.dev_tasks, args.dev_combinator, args.plateau}, context) {
  for (TrainingTask* own : tasks()) validator_.include(own->validator(), label_of(*own));
}

void JointRegimen::prepare() {
  validator_.prepare(
      std::ranges::any_of(tasks(), [](TrainingTask* own) { return own->feed().reloads(); }));
}

}  // namespace xtrain
