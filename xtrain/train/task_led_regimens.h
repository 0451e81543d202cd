#pragma once

#include "xtrain/train/multi_task_regimen.h"

namespace xtrain {

// xnmt's three multi-task regimens, which follow one task's epochs and dev scores at a time.

class SameBatchMultiTaskTrainingRegimen final : public MultiTaskRegimen {
 public:
  struct Args {
    MultiTaskArgs multi{};
    std::vector<int> n_task_steps{};
    int update_every = 1;

    void check(Problems& problems) const {
      multi.expect_one_each("n_task_steps", n_task_steps.size(), problems);
      multi.check_first_leads(problems);
    }
  };
  static constexpr auto spec = component<TrainingRegimen>(
      "SameBatchMultiTaskTrainingRegimen",
      "Each update has batches of every task. The first task decides about saving, decay and "
      "stopping; the others go round and only report.",
      include(&Args::multi, kMultiTaskRows),
      arg("n_task_steps", &Args::n_task_steps, "Batches of each task in a step; 1 by default.")
          .at_least(1)
          .at_most(10'000),
      update_every_arg("update_every", &Args::update_every, "Steps in an update."),
      Retired{"per_task_backward", "true", "each batch's backward pass is always made at once"});

  SameBatchMultiTaskTrainingRegimen(const Args& args, Context& context);

  std::vector<TrainingTask*> window(int64_t step) override;
  std::optional<int64_t> planned_updates() override;

 private:
  std::vector<int> batches_;
  int update_every_;
};

class AlternatingBatchMultiTaskTrainingRegimen final : public MultiTaskRegimen {
 public:
  struct Args {
    MultiTaskArgs multi{};
    std::vector<double> task_weights{};
    int update_every_within = 1;
    int update_every_across = 1;

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<TrainingRegimen>(
      "AlternatingBatchMultiTaskTrainingRegimen",
      "Each step draws a task. The first task decides about saving, decay and stopping; the others "
      "go round and only report.",
      include(&Args::multi, kMultiTaskRows),
      arg("task_weights", &Args::task_weights,
          "Each task's chance, summing to 1; equal by default.")
          .at_least(0),
      update_every_arg("update_every_within", &Args::update_every_within,
                       "Batches of the drawn task in a step."),
      update_every_arg("update_every_across", &Args::update_every_across, "Steps in an update."));

  AlternatingBatchMultiTaskTrainingRegimen(const Args& args, Context& context);

  std::vector<TrainingTask*> window(int64_t step) override;
  std::optional<int64_t> planned_updates() override;

 private:
  std::vector<double> weights_;
  int within_;
  int across_;
};

class SerialMultiTaskTrainingRegimen final : public MultiTaskRegimen, public Stateful {
 public:
  struct Args {
    MultiTaskArgs multi{};
    int update_every = 1;

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<TrainingRegimen>(
      "SerialMultiTaskTrainingRegimen",
      "Each task trains to its own end and decides for itself. The next takes over the last "
      "weights, "
      "the optimizer and the rate.",
      include(&Args::multi, kMultiTaskRows),
      update_every_arg("update_every", &Args::update_every, "Batches in an update."));

  SerialMultiTaskTrainingRegimen(const Args& args, Context& context)
      : MultiTaskRegimen(args.multi, context), update_every_(args.update_every) {}

  std::vector<TrainingTask*> window(int64_t step) override;
  std::optional<int64_t> planned_updates() override;
  TrainingStage& stage() override;
  bool has_next_stage() const override { return current_ + 1 < task_count(); }
  void begin_next_stage(int64_t step, double seconds) override;
  void exchange(const State& state) override;

 private:
  int update_every_;
  size_t current_ = 0;
  TaskStage::Start start_{};
  std::optional<TaskStage> stage_;
};

}  // namespace xtrain
