#pragma once

#include "xtrain/train/joint_regimen.h"

namespace xtrain {

// Each task's sampling probability, in proportion to its number of batches to the power tau.
std::vector<double> temperature_weights(std::span<const int64_t> batches, double tau);
// A table for the log. For each task it shows its batches, how many of them an epoch draws, and how
// many epochs it takes to see them all.
std::vector<std::string> temperature_table(std::span<const std::string> names,
                                           std::span<const int64_t> batches, double tau);

class TemperatureMultiTaskTrainingRegimen final : public JointRegimen {
 public:
  struct Args {
    SelfLedArgs common{};
    double tau = 0.8;
    Limits limits{};
    int64_t dev_every_epochs = 1;

    void check(Problems& problems) const {
      check_stage(common.multi.common, limits, common.all_dev(), problems);
    }
  };
  static constexpr auto spec = component<TrainingRegimen>(
      "TemperatureMultiTaskTrainingRegimen",
      "Draws a task for each batch, small ones more often than their size, as HanLP does. An epoch "
      "has as many batches as all tasks together; a task that runs out is shuffled and goes on.",
      include(&Args::common, kSelfLedRows),
      arg("tau", &Args::tau, "A task's chance goes by its number of batches to this power.")
          .at_least(0)
          .at_most(10),
      include(&Args::limits, kLimitRows),
      arg("dev_every_epochs", &Args::dev_every_epochs, "Epochs between checkpoints.").at_least(1));

  TemperatureMultiTaskTrainingRegimen(const Args& args, Context& context)
      : JointRegimen(args.common, context), args_(args), batches_(task_count()) {}

  void prepare() override;
  std::vector<TrainingTask*> window(int64_t step) override;
  std::optional<int64_t> planned_updates() override;

  Limits limits() const override { return args_.limits; }
  Place place() const override;
  void begin_epoch() override;
  bool end_epoch_if_done() override;
  Batch next_batch(TrainingTask& own) override;
  bool checkpoint_due(int64_t /*step*/) const override {
    return epochs_done() - checked_epochs_ >= args_.dev_every_epochs;
  }
  void note_checkpoint(int64_t /*step*/) override { checked_epochs_ = epochs_done(); }

  void exchange(const State& state) override;

 private:
  int64_t epoch_size() const;
  int64_t epochs_done() const { return epoch_ - (in_epoch_ ? 1 : 0); }

  Args args_;
  std::vector<int64_t> batches_;  // The number of batches in each task's first epoch.
  int64_t draws_ = 0;
  int64_t epoch_ = 0;
  bool in_epoch_ = false;
  int64_t checked_epochs_ = 0;
};

}  // namespace xtrain
