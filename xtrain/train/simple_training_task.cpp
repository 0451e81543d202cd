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
  if (sentences_between_checkpoints() > 0 && dev_every_epochs > 1) {
    problems.error("dev_every_epochs", "give either dev_every or dev_every_epochs");
  }
  if (model.has_within(kReadsAnnotatedFiles)) return;
  const bool corpus_lacks_target =
      std::ranges::any_of(feed.corpora, [](const Child<Corpus>& corpus) {
        const Corpus::Args* own = corpus.args_if<Corpus>();
        return own != nullptr && own->trg_file.path.empty();
      });
  if (corpus_lacks_target) problems.error("corpora", "each corpus needs a 'trg_file'");
  if (!feed.src_file.empty() && !feed.trg_file)
    problems.error("trg_file", std::string(kFilesNeeded));
}

int64_t SimpleTrainingTask::Args::sentences_between_checkpoints() const {
  const auto* tracker = dev_loss_tracker.args_if<DevLossTracker>();
  return std::max(dev_every, tracker != nullptr ? tracker->eval_every : 0);
}

SimpleTrainingTask::SimpleTrainingTask(const Args& args, Context& context)
    : args_(args),
      model_(context.build(args.model)),
      loss_calculator_(context.build(args.loss_calculator)),
      feed_(args.feed, *model_, context),
      validator_(args.dev, context),
      reporting_(context.build(args.train_loss_tracker)->settings),
      dev_every_(args.sentences_between_checkpoints()) {}

Tensor SimpleTrainingTask::loss(const Batch& batch, Pass& pass) const {
  return loss_calculator_->loss(*model_, batch, pass);
}

bool SimpleTrainingTask::checkpoint_due() const {
  const BatchFeed::Position& at = feed_.position();
  return dev_every_ > 0 ? at.all_sentences - checked_sentences_ >= dev_every_
                        : at.epochs_done() - checked_epochs_ >= args_.dev_every_epochs;
}

void SimpleTrainingTask::note_checkpoint() {
  checked_sentences_ = feed_.position().all_sentences;
  checked_epochs_ = feed_.position().epochs_done();
}

void SimpleTrainingTask::exchange(const State& state) {
  feed_.exchange(state.within("data"));
  validator_.exchange(state.within("dev"));
  state.field("checked_sentences", checked_sentences_);
  state.field("checked_epochs", checked_epochs_);
}

}  // namespace xtrain
