#include "xtrain/train/weight_keeper.h"

#include <algorithm>

#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/profile.h"
#include "xtrain/base/strings.h"

namespace xtrain {

WeightKeeper::WeightKeeper(const RunSetup& setup, std::optional<double> ema_decay,
                           const KeepCheckpoints* policy, const Path& state_files)
    : setup_(setup),
      frozen_(setup),
      live_(WeightCopy::alias(setup.groups)),
      best_(setup.groups),
      ema_decay_(ema_decay.value_or(0)) {
  for (const auto& [name, bytes] : setup.kept_files) {
    kept_checksums_[name] = Checksum().add(bytes).hex();
  }
  if (ema_decay) average_.emplace(setup.groups);
  if (policy != nullptr)
    checkpoints_.emplace(policy->settings, state_files, setup.files.checkpoints());
}

void WeightKeeper::after_update(int64_t step) const {
  const InPhase phase(Phase::update);
  // The decay starts low, so that the initial weights are soon forgotten.
  const auto t = static_cast<double>(step);
  if (average_) average_->move_towards_weights(1 - std::min(ema_decay_, (1 + t) / (10 + t)));
}

void WeightKeeper::with_evaluated_weights(const std::function<void()>& work) const {
  if (!average_) return work();
  average_->swap();
  try {
    work();
  } catch (...) {
    average_->swap();
    throw;
  }
  average_->swap();
}

void WeightKeeper::record(const Progress& progress, const Checkpoint& checkpoint) {
  if (checkpoints_)
    checkpoints_->offer(live_, setup_.kept_files, progress.step, checkpoint.dev_score);
  if (checkpoint.verdict != Verdict::best) return;
  best_.capture();
  best_step_ = progress.step;
  best_seconds_ = progress.seconds;
  best_is_published_ = false;
}

bool WeightKeeper::revert() const {
  if (!best_step_) return false;
  best_.restore();
  if (average_) average_->capture();
  return true;
}

void WeightKeeper::secure_frozen_weights(int64_t step) const {
  if (frozen_.needs_model_file() && !exists(setup_.files.weights()))
    save_weights(setup_.files.weights(), live_, setup_.kept_files, step);
}

void WeightKeeper::publish() {
  if (checkpoints_) checkpoints_->publish();
  if (!best_step_ || best_is_published_) return;
  save_weights(setup_.files.weights(), best_, setup_.kept_files, *best_step_);
  best_is_published_ = true;
}

bool WeightKeeper::finish(const Progress& progress) {
  const Path path = setup_.files.weights();
  if (const std::vector<Path> files =
          checkpoints_ ? checkpoints_->files_to_average() : std::vector<Path>();
      !files.empty()) {
    average_weights(files, path);
    load_weights(TensorFile(path, kWeightsFormat), path, setup_.groups);
    log::info("The final model is the mean of {}", count_of(files.size(), "checkpoint"));
    return true;
  }
  if (revert()) {
    log::info("Restored the best weights, from update {} of {}, saved {} ago", *best_step_,
              progress.step, format_duration(progress.seconds - best_seconds_));
  } else {
    if (progress.step > 0) {
      log::warn("no checkpoint had a usable dev score; the model is the last one");
    }
    if (average_) average_->restore();
    save_weights(path, live_, setup_.kept_files, progress.step);
  }
  return false;
}

void WeightKeeper::exchange(const State& state) {
  for (const auto& [name, checksum] : kept_checksums_) {
    std::string saved = checksum;
    state.within("kept").field(name, saved);
    if (saved == checksum) continue;
    throw InputError("{} is damaged. Put it back, or start again with --overwrite",
                     (setup_.files.data() / name).string());
  }
  frozen_.exchange(state);
  live_.exchange(state.within("live"));
  state.field("best_step", best_step_);
  state.field("best_seconds", best_seconds_);
  if (best_step_) best_.exchange(state.within("best"));
  if (average_) average_->exchange(state.within("average"));
  if (checkpoints_) checkpoints_->exchange(state.within("checkpoints"));
}

}  // namespace xtrain
