#include "xtrain/train/training_stage.h"

#include <algorithm>
#include <cmath>

namespace xtrain {
namespace {

constexpr int64_t kAsGoodAsEndless = 1'000'000'000'000'000;  // Keeps sums and products in range.

}  // namespace

std::optional<int64_t> TrainingStage::batches_left() const {
  const Place at = place();
  const std::optional<int64_t> last_epoch = limits().run_for_epochs;
  if (!last_epoch || at.epoch < *last_epoch) return std::nullopt;
  return at.epoch > *last_epoch || !at.in_epoch ? 0 : at.batches_left;
}

bool TrainingStage::is_over(int64_t step, double seconds) {
  const Limits own = limits();
  return validator().stopped() || batches_left() == 0 ||
         (own.run_for_steps && step >= *own.run_for_steps) ||
         (own.run_for_minutes && seconds >= 60 * *own.run_for_minutes);
}

Limits TaskStage::limits() const {
  Limits own = task_.limits();
  if (own.run_for_steps)
    own.run_for_steps = start_.step + std::min(*own.run_for_steps, kAsGoodAsEndless);
  if (own.run_for_minutes) *own.run_for_minutes += start_.seconds / 60;
  return own;
}

TrainingStage::Place TaskStage::place() const {
  const BatchFeed::Position& at = task_.feed().position();
  const Epoch& epoch = task_.feed().epoch();
  return {at.epoch,     at.in_epoch,
          at.sentences, static_cast<int64_t>(epoch.sentence_count()),
          "sentences",  static_cast<int64_t>(epoch.batch_count()) - at.batches};
}

std::optional<int64_t> updates_within(const Limits& limits, size_t batches_per_epoch,
                                      double batches_per_update) {
  if (!limits.run_for_epochs && !limits.run_for_steps) return std::nullopt;
  const double batches = static_cast<double>(limits.run_for_epochs.value_or(kAsGoodAsEndless)) *
                         static_cast<double>(batches_per_epoch);
  const double updates =
      std::min<double>(std::ceil(batches / batches_per_update), kAsGoodAsEndless);
  return std::min(static_cast<int64_t>(updates), limits.run_for_steps.value_or(kAsGoodAsEndless));
}

}  // namespace xtrain
