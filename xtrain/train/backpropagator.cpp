#include "xtrain/train/backpropagator.h"

#include "xtrain/base/log.h"
#include "xtrain/base/profile.h"
#include "xtrain/data/batch_slices.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/precision.h"

namespace xtrain {
namespace {

size_t tokens_in(const Batch& batch) { return batch.src.ids.size() + batch.trg.ids.size(); }

}  // namespace

Backpropagator::Result& Backpropagator::Result::operator+=(const Result& other) {
  loss = loss.defined() ? loss.add(other.loss) : other.loss;
  tallies += other.tallies;
  return *this;
}

Backpropagator::Backpropagator(ParameterGroups groups, Random random)
    : groups_(std::move(groups)), random_(random.fork("update")) {
  for (const Named<ParameterGroup>& group : groups_) group.object->start_training();
}

Backpropagator::Result Backpropagator::run(const Lesson& lesson, const Batch& batch) {
  return compute_device().is_cpu() ? run_whole(lesson, batch) : run_on_device(lesson, batch);
}

Backpropagator::Result Backpropagator::run_on_device(const Lesson& lesson, const Batch& batch) {
  if (!window_.empty() && window_[0].first.updates_made != lesson.updates_made) window_.clear();
  window_.emplace_back(lesson, batch);
  for (size_t next = window_.size() - 1;;) {
    try {
      Result result = run_in_slices(window_[next].first, window_[next].second);
      if (++next == window_.size()) return result;
    } catch (const c10::OutOfMemoryError&) {
      if (last_tried_.size() == 1) {
        throw Error(
            "one pair of {} tokens does not fit the GPU's memory; lower max_src_len and "
            "max_trg_len, or choose a smaller model",
            tokens_in(last_tried_));
      }
      most_tokens_ = std::min(most_tokens_ - 1, tokens_in(last_tried_) * 3 / 4);
      log::info("The GPU ran out of memory; batches are now done in slices of about {} tokens",
                most_tokens_);
      for (const Named<ParameterGroup>& group : groups_) {
        if (!group.object->frozen()) group.object->gradients().zero_();
      }
      next = 0;
    }
  }
}

Backpropagator::Result Backpropagator::run_in_slices(const Lesson& lesson, const Batch& batch) {
  const size_t count = std::min(batch.size(), 1 + ((tokens_in(batch) - 1) / most_tokens_));
  Result total;
  for (Batch& slice : slice_batch(batch, count)) {
    last_tried_ = std::move(slice);
    seed_device(random_.fork(lesson.updates_made).fork(last_tried_.sentence_ids[0]).next());
    total += run_whole(lesson, last_tried_);
  }
  return total;
}

Backpropagator::Result Backpropagator::run_whole(const Lesson& lesson, const Batch& batch) const {
  // The same stream for all batches and slices of an update, as if they were one.
  Pass pass = Pass::training(random_.fork(lesson.updates_made));
  const Tensor loss = [&] {
    const InPhase phase(Phase::forward);
    const MixedPrecision precision;
    return lesson.task->loss(batch, pass);
  }();
  const InPhase phase(Phase::backward);
  // All that this task uses may be frozen.
  if (loss.requires_grad()) (lesson.divisor > 1 ? loss.div(lesson.divisor) : loss).backward();
  return {loss.detach(), pass.tallies()};
}

}  // namespace xtrain
