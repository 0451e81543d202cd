#pragma once

#include "xtrain/train/multi_task_regimen.h"

namespace xtrain {

struct SelfLedArgs {
  MultiTaskArgs multi{};
  std::vector<Child<EvalTask>> dev_tasks{};
  std::optional<Expression> dev_combinator{};
  PlateauRules plateau{};
  int update_every = 1;
  std::string name = "{EXP}";

  // The regimen's own dev tasks, followed by those of each task.
  DevArgs all_dev() const;
  void check(Problems& problems) const;
};

constexpr std::tuple kSelfLedRows{
    include(&SelfLedArgs::multi, kMultiTaskRows),
    arg("dev_tasks", &SelfLedArgs::dev_tasks,
        "Run at each checkpoint, before those of the tasks. All their scores form one list x. If "
        "there are any here, x[0] decides; else the mean of the tasks' deciding scores."),
    arg("dev_combinator", &SelfLedArgs::dev_combinator,
        "Or this expression over x decides, higher being better."),
    include(&SelfLedArgs::plateau, kPlateauRows),
    update_every_arg("update_every", &SelfLedArgs::update_every, "Batches in an update."),
    arg("name", &SelfLedArgs::name, "What the log calls it.").may_change()};

// A regimen with epochs and checkpoints of its own, at which all tasks are scored.
class JointRegimen : public MultiTaskRegimen, public TrainingStage, public Stateful {
 public:
  TrainingStage& stage() final { return *this; }
  void prepare() override;

  const std::string& name() const final { return name_; }
  Validator& validator() final { return validator_; }
  bool advances_with(const TrainingTask& /*task*/) const final { return true; }

  void exchange(const State& state) override { validator_.exchange(state.within("dev")); }

 protected:
  JointRegimen(const SelfLedArgs& args, Context& context);

  int64_t update_every() const { return update_every_; }

 private:
  std::string name_;
  int64_t update_every_;
  Validator validator_;
};

}  // namespace xtrain
