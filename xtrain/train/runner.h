#pragma once

#include <memory>
#include <vector>

#include "xtrain/base/stopwatch.h"
#include "xtrain/nn/readbacks.h"
#include "xtrain/train/learner.h"
#include "xtrain/train/regimen.h"
#include "xtrain/train/run_saver.h"
#include "xtrain/train/weight_keeper.h"

namespace xtrain {

// The training loop, shared by all regimens. Each iteration asks the regimen which tasks supply the
// next batches, accumulates their gradients and makes one optimizer update. When a checkpoint is
// due, it scores the dev sets and acts on the verdict: keep the weights as the best, decay the
// rate, revert or stop. Attachments are told of each event.
//
// A safe point follows each update and each checkpoint: there, weights, optimizer and data
// positions agree. The Runner first marks the state, a cheap snapshot in memory (see RunSaver). It
// then saves the mark to disk after a checkpoint, or if `save_every_minutes` have passed. On a
// signal or an error it saves the last mark, unless an update has begun to change the weights. The
// model file is written after the state. A resumed run is the same loop with restored state.
class Runner final : public Stateful {
 public:
  Runner(TrainingRegimen& regimen, const RunSetup& setup);

  // Restores the saved state if `resuming`, and reads the data; no result of an earlier run is
  // touched yet. `read_others` is called at a moment when no reload command is writing files.
  void open(bool resuming, const std::function<void()>& read_others);
  // Trains to the end and leaves the final weights in the model and in its file.
  void run();

  int64_t step() const { return step_; }
  double seconds() const { return earlier_seconds_ + since_start_.seconds(); }

  void exchange(const State& state) override;

 private:
  // The loss and statistics of the batches of one update.
  struct Window {
    Tensor loss;
    int64_t trg_tokens = 0;
    // Complete only once the losses have been read back from the device.
    std::shared_ptr<UpdateStats> stats = std::make_shared<UpdateStats>();
  };

  void attach(const std::string& name, std::shared_ptr<Attachment> attachment);
  void train();
  void run_stage();
  void make_update();
  Window accumulate(const std::vector<TrainingTask*>& tasks);
  void note_update(const Progress& now, UpdateStats stats, const Optimizer::Update& update);
  bool runs_ahead() const;
  bool has_batch_for(const TrainingTask& task) const;
  void end_epoch_if_done();
  void report(TrainingTask& other_task);
  void make_checkpoint();
  void make_last_checkpoint();
  void reach_safe_point(bool must_save);
  void mark_state();
  void catch_up();
  void save_marked_state();
  void plan_schedule();
  void close();
  void warn_of_untrained_parts() const;
  TrainingStage& stage() const { return regimen_.stage(); }
  Progress progress() const;
  std::string platform() const;

  template <class Event, class... Details>
  void emit(Event event, const Details&... details) {
    emit_at(progress(), event, details...);
  }

  template <class Event, class... Details>
  void emit_at(const Progress& now, Event event, const Details&... details) {
    for (const auto& attachment : attachments_) (*attachment.*event)(now, details...);
  }

  TrainingRegimen& regimen_;
  const RunSetup& setup_;

  Optimizer& optimizer_;
  RunSaver saver_;
  WeightKeeper keeper_;
  Learner learner_;
  // Losses and gradient norms still to be read from the device. The device runs one update ahead of
  // the events, and is waited for only when the state is needed.
  Readbacks readbacks_;
  std::vector<std::shared_ptr<Attachment>> attachments_;

  int64_t step_ = 0;
  std::optional<int64_t> checkpoint_step_;  // The step of this stage's last checkpoint.
  int non_finite_streak_ = 0;
  double earlier_seconds_ = 0;
  Stopwatch since_start_;
  std::optional<std::string> planned_limits_;  // The limits that the schedule was planned for.
  std::string platform_;
  // Set once the run takes final steps that a longer run would not. The state is not saved after
  // that, so a run that is later extended equals one that had the higher limit from the start.
  bool closing_ = false;
};

}  // namespace xtrain
