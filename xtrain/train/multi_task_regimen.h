#pragma once

#include "xtrain/train/regimen.h"
#include "xtrain/train/simple_training_task.h"

namespace xtrain {

struct MultiTaskArgs {
  std::vector<Child<TrainingTask>> tasks{};
  RegimenArgs common{};

  void check(Problems& problems) const;
  // Reports an error unless the list argument `name` is empty or has one item for each task.
  void expect_one_each(std::string_view name, size_t size, Problems& problems) const;
  // Warns that the limits and plateau rules of the tasks from `first` on have no effect.
  void warn_of_unused_rules(size_t first, std::string_view reason, Problems& problems) const;
  // The checks for regimens in which the first task decides about saving, decay and stopping.
  void check_first_leads(Problems& problems) const;
};

constexpr std::tuple kMultiTaskRows{
    arg("tasks", &MultiTaskArgs::tasks,
        "Each with its model, which shares weights with others by `!Ref`.")
        .required(),
    include(&MultiTaskArgs::common, kRegimenRows)};

template <class Args>
constexpr auto update_every_arg(std::string_view name, int Args::* member, std::string_view help) {
  return arg(name, member, help).at_least(1).at_most(1'000'000);
}

class MultiTaskRegimen : public TrainingRegimen {
 public:
  std::vector<TrainingTask*> tasks() final;

 protected:
  MultiTaskRegimen(const MultiTaskArgs& args, Context& context)
      : TrainingRegimen(args.common, context),
        tasks_(context.build(args.tasks)),
        random_(context.random().fork("tasks")) {}

  size_t task_count() const { return tasks_.size(); }
  TrainingTask& task(size_t i) const { return *tasks_.at(i); }
  // Samples a task with probability proportional to its weight. `number` seeds the draw.
  TrainingTask& draw(int64_t number, std::span<const double> weights) const;

 private:
  std::vector<std::shared_ptr<TrainingTask>> tasks_;
  Random random_;
};

}  // namespace xtrain
