#pragma once

#include <map>
#include <string>
#include <vector>
#include "xtrain/train/training_task.h"

namespace xtrain {

// A phase of training as the Runner sees it: what an epoch is, when checkpoints are due, when to
// stop, and which dev scores decide about saving, decay and stopping. Most runs have one stage,
// which follows one task (TaskStage). Serial multi-task training has one for each task, and a
// JointRegimen is its own stage.
class TrainingStage {
 public:
  struct Place {
    int64_t epoch;  // The number of epochs begun.
    bool in_epoch;
    int64_t done;  // `done` and `size` measure this epoch in `unit`s.
    int64_t size;
    std::string_view unit;
    int64_t batches_left;
  };

  virtual ~TrainingStage() = default;

  virtual const std::string& name() const = 0;
  virtual Validator& validator() = 0;
  // The stage's limits, with steps and minutes counted from the start of the run.
  virtual Limits limits() const = 0;

  virtual Place place() const = 0;
  // Whether the task's batches count towards this stage's epochs.
  virtual bool advances_with(const TrainingTask& task) const = 0;
  virtual void begin_epoch() = 0;
  // Ends the epoch if it has no batch left, and returns whether it did.
  virtual bool end_epoch_if_done() = 0;
  virtual Batch next_batch(TrainingTask& task) { return task.feed().next_of_any_epoch(); }

  virtual bool checkpoint_due(int64_t step) const = 0;
  virtual void note_checkpoint(int64_t step) = 0;
  // Tasks that report their dev scores at their own checkpoints, and decide nothing.
  virtual std::vector<TrainingTask*> other_tasks() const { return {}; }
  // The updates made by each task, if the stage counts them.
  virtual std::map<std::string, int64_t> steps_made() const { return {}; }

  // The batches left in the whole stage, which are known only in its last epoch.
  std::optional<int64_t> batches_left() const;
  bool is_over(int64_t step, double seconds);
};

// A stage that follows one task's epochs, limits and dev scores.
class TaskStage final : public TrainingStage {
 public:
  // The run's step and time when this stage began.
  struct Start {
    int64_t step;
    double seconds;
  };

  TaskStage(TrainingTask& task, std::vector<TrainingTask*> other_tasks, Start start = {})
      : task_(task), other_tasks_(std::move(other_tasks)), start_(start) {}

  const std::string& name() const override { return task_.name(); }
  Validator& validator() override { return task_.validator(); }
  Limits limits() const override;
  Place place() const override;
  bool advances_with(const TrainingTask& task) const override { return &task == &task_; }
  void begin_epoch() override { task_.feed().begin_epoch(); }
  bool end_epoch_if_done() override { return task_.feed().end_epoch_if_done(); }
  bool checkpoint_due(int64_t /*step*/) const override { return task_.checkpoint_due(); }
  void note_checkpoint(int64_t /*step*/) override { task_.note_checkpoint(); }
  std::vector<TrainingTask*> other_tasks() const override { return other_tasks_; }

 private:
  TrainingTask& task_;
  std::vector<TrainingTask*> other_tasks_;
  Start start_;
};

// How many updates the limits allow; nothing if they limit neither epochs nor steps.
// `batches_per_update` is an average, and may be fractional.
std::optional<int64_t> updates_within(const Limits& limits, size_t batches_per_epoch,
                                      double batches_per_update);

}  // namespace xtrain
