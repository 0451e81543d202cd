#include "xtrain/train/simple_training_task.h"

#include <ATen/core/Tensor.h>

#include <algorithm>

namespace xtrain {

void SimpleTrainingTask::Args::check(Problems& problems) const {
  const auto* tracker = dev_loss_tracker.args_if<DevLossTracker>();
  if (tracker != nullptr && dev_every > 0 && tracker->eval_every > 0 &&
      dev_every != tracker->eval_every) {
    problems.error("dev_every", "dev_every and dev_loss_tracker.eval_every differ; give only one");
  }
  const bool stops_early =
      !dev.dev_tasks.empty() && (dev.plateau.lr_decay < 1 || dev.plateau.stop_patience);
  if (!stops_early && !limits.run_for_epochs && !limits.run_for_steps && !limits.run_for_minutes) {
    problems.warn("run_for_epochs",
                  "nothing will end this training; set run_for_epochs, or stop it with Ctrl-C");
  }
}

SimpleTrainingTask::SimpleTrainingTask(const Args& args, Context& context)
    : args_(args),
      model_(context.build(args.model)),
      loss_calculator_(context.build(args.loss_calculator)),
      feed_(args.feed, *model_, context),
      judge_(args.dev, context),
      reporting_(context.build(args.train_loss_tracker)->settings),
      dev_every_(
          std::max(args.dev_every, context.build(args.dev_loss_tracker)->settings.eval_every)) {}

Tensor SimpleTrainingTask::loss(const Batch& batch, Pass& pass) const {
  return loss_calculator_->loss(*model_, batch, pass);
}

bool SimpleTrainingTask::checkpoint_due() const {
  const BatchFeed::Position& at = feed_.position();
  return dev_every_ > 0 ? at.all_sentences - checked_sentences_ >= dev_every_
                        : at.epochs_done() > checked_epochs_;
}

void SimpleTrainingTask::note_checkpoint() {
  checked_sentences_ = feed_.position().all_sentences;
  checked_epochs_ = feed_.position().epochs_done();
}

void SimpleTrainingTask::exchange(const State& state) {
  feed_.exchange(state.within("data"));
  judge_.exchange(state.within("dev"));
  state.field("checked_sentences", checked_sentences_);
  state.field("checked_epochs", checked_epochs_);
}

}  // namespace xtrain
