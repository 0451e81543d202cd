#pragma once

#include "xtrain/train/regimen.h"
#include "xtrain/train/simple_training_task.h"

namespace xtrain {

class SimpleTrainingRegimen final : public TrainingRegimen {
 public:
  struct Args {
    SimpleTrainingTask::Args task{};
    int update_every = 1;
    RegimenArgs common{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec =
      component<TrainingRegimen>("SimpleTrainingRegimen", "Trains one model on one task.",
                                 include(&Args::task, SimpleTrainingTask::spec.rows),
                                 arg("update_every", &Args::update_every,
                                     "Add up the gradients of this many batches for each update.")
                                     .at_least(1)
                                     .at_most(1'000'000),
                                 include(&Args::common, kRegimenRows));

  SimpleTrainingRegimen(const Args& args, Context& context)
      : TrainingRegimen(args.common, context),
        task_(args.task, context),
        update_every_(args.update_every) {}

  std::vector<TrainingTask*> tasks() override { return {&task_}; }
  std::vector<TrainingTask*> window(int64_t step) override;
  std::optional<int64_t> planned_updates() override;

 private:
  SimpleTrainingTask task_;
  int64_t update_every_;
};

}  // namespace xtrain
