#pragma once

#include "xtrain/train/joint_regimen.h"

namespace xtrain {

// Gives each task a fixed number of updates. The Runner sees the whole schedule as one epoch.
class StepScheduleMultiTaskTrainingRegimen final : public JointRegimen {
 public:
  struct Args {
    SelfLedArgs common{};
    std::vector<int64_t> pretrain_steps{};
    std::vector<int64_t> train_steps{};
    int64_t report_every = 200;
    std::optional<int64_t> run_for_steps{};
    std::optional<double> run_for_minutes{};

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<TrainingRegimen>(
      "StepScheduleMultiTaskTrainingRegimen",
      "Gives each task an exact number of updates, as DRAGNN does: first its pre-training steps, "
      "in "
      "turn, then the rest in random order. Each batch is a fresh sample; there are no epochs.",
      include(&Args::common, kSelfLedRows),
      arg("pretrain_steps", &Args::pretrain_steps, "For each task; none by default.")
          .at_least(0)
          .at_most(1e12),
      arg("train_steps", &Args::train_steps,
          "For each task. Its chance of being drawn is its share of the steps that remain.")
          .required()
          .at_least(0)
          .at_most(1e12)
          .may_change(Change::limit),
      arg("report_every", &Args::report_every, "Updates between checkpoints.").at_least(1),
      arg("run_for_steps", &Args::run_for_steps,
          "Stop after this many updates, even if the schedule has more.")
          .at_least(0)
          .may_change(Change::limit),
      arg("run_for_minutes", &Args::run_for_minutes, "The same for time.")
          .above(0)
          .may_change(Change::limit));

  StepScheduleMultiTaskTrainingRegimen(const Args& args, Context& context);

  std::vector<TrainingTask*> window(int64_t step) override;
  std::optional<int64_t> planned_updates() override;

  Limits limits() const override { return {1, args_.run_for_steps, args_.run_for_minutes}; }
  Place place() const override;
  void begin_epoch() override { begun_ = true; }
  bool end_epoch_if_done() override;
  Batch next_batch(TrainingTask& own) override { return own.feed().sample(); }
  bool checkpoint_due(int64_t step) const override {
    return step - checked_step_ >= args_.report_every;
  }
  void note_checkpoint(int64_t step) override { checked_step_ = step; }
  std::map<std::string, int64_t> steps_made() const override;

  void exchange(const State& state) override;

 private:
  int64_t batches_taken(size_t i) const { return task(i).feed().position().batches; }
  int64_t batches_owed(size_t i) const;

  Args args_;
  bool begun_ = false;
  // The step at which the schedule ended. Raising train_steps reopens it.
  std::optional<int64_t> ended_after_;
  int64_t checked_step_ = 0;
  std::vector<std::string> labels_;
};

}  // namespace xtrain
