#include "xtrain/train/backpropagator.h"

#include "xtrain/base/log.h"
#include "xtrain/base/profile.h"
#include "xtrain/data/batch_slices.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/tensor_memory.h"

namespace xtrain {
namespace {

size_t tokens_in(const Batch& batch) { return batch.token_count(); }

}  // namespace

OversizedPair::OversizedPair(const TrainingTask* task, const Batch& pair)
    : InputError(
          "a pair of {} and {} tokens does not fit the free memory, even alone; lower max_src_len "
          "and max_trg_len to skip it, or choose a smaller model",
          pair.src.token_count(), pair.trg.token_count()),
      task_(task),
      sentence_id_(pair.sentence_ids.at(0)) {}

Backpropagator::Result& Backpropagator::Result::operator+=(const Result& other) {
  loss = loss.defined() ? loss.add(other.loss) : other.loss;
  tallies += other.tallies;
  return *this;
}

Backpropagator::Backpropagator(ParameterGroups groups, Random random, bool can_repeat)
    : groups_(std::move(groups)), random_(random.fork("update")), can_repeat_(can_repeat) {
  for (const Named<ParameterGroup>& group : groups_) group.object->start_training();
}

Backpropagator::Result Backpropagator::run(const StepContext& context, const Batch& batch) {
  if (!window_.empty() && window_[0].first.updates_made != context.updates_made) window_.clear();
  window_.emplace_back(context, batch);
  Result result;
  for (size_t next = window_.size() - 1; next < window_.size();) {
    if (fits_in_memory(
            [&] { result = run_in_slices(window_[next].first, window_[next].second); })) {
      ++next;
    } else {
      use_less_memory(window_[next].first.task);
      next = 0;
    }
  }
  return result;
}

void Backpropagator::expect_to_fit(const TrainingTask& task, const Batch& pair) {
  Pass pass = Pass::training(Random());
  pass.recompute();
  const MixedPrecision precision;
  if (!fits_in_memory([&] { task.loss(pair, pass); })) throw OversizedPair(&task, pair);
}

void Backpropagator::use_less_memory(const TrainingTask* task) {
  const bool is_one_pair = last_tried_.size() == 1;
  if (is_one_pair && (recomputes_ || !can_repeat_)) throw OversizedPair(task, last_tried_);
  if (!can_repeat_) {
    throw InputError(
        "a rank's share of a batch, {} pairs of {} tokens, does not fit the free memory; choose "
        "smaller batches",
        last_tried_.size(), tokens_in(last_tried_));
  }
  if (is_one_pair) {
    recomputes_ = true;
    log::info(
        "Training ran out of memory on a single pair; Transformer layers are now recomputed in the "
        "backward pass");
  } else {
    most_tokens_ = std::min(most_tokens_ - 1, tokens_in(last_tried_) * 3 / 4);
    log::info("Training ran out of memory; batches are now done in slices of about {} tokens",
              most_tokens_);
  }
  for (const Named<ParameterGroup>& group : groups_) {
    if (!group.object->frozen()) group.object->gradients().zero_();
  }
}

Backpropagator::Result Backpropagator::run_in_slices(const StepContext& context,
                                                     const Batch& batch) {
  const size_t count = std::min(batch.size(), 1 + ((tokens_in(batch) - 1) / most_tokens_));
  // On the CPU, a batch that fits skips slice_batch(), which would reorder the sentences and so
  // change the rounding of sums.
  const bool as_it_is = count == 1 && compute_device().is_cpu();
  Result total;
  for (Batch& slice : as_it_is ? std::vector{batch} : slice_batch(batch, count)) {
    last_tried_ = std::move(slice);
    seed_device(random_.fork(context.updates_made).fork(last_tried_.sentence_ids[0]).next());
    total += run_whole(context, last_tried_);
  }
  return total;
}

Backpropagator::Result Backpropagator::run_whole(const StepContext& context,
                                                 const Batch& batch) const {
  // All batches and slices of an update use the same random stream, as if they were one batch.
  Pass pass = Pass::training(random_.fork(context.updates_made));
  if (recomputes_) pass.recompute();
  const Tensor loss = [&] {
    const InPhase phase(Phase::forward);
    const MixedPrecision precision;
    return context.task->loss(batch, pass);
  }();
  const InPhase phase(Phase::backward);
  // The loss has no gradient if every weight that this task uses is frozen.
  if (loss.requires_grad()) (context.divisor > 1 ? loss.div(context.divisor) : loss).backward();
  return {loss.detach(), pass.tallies()};
}

}  // namespace xtrain
