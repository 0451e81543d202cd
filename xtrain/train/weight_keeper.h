#pragma once

#include <functional>
#include <optional>

#include "xtrain/train/checkpoint_manager.h"
#include "xtrain/train/events.h"
#include "xtrain/train/run_setup.h"
#include "xtrain/train/validator.h"

namespace xtrain {

// Looks after every version of the weights: the live ones, their moving average, the best so far
// and kept checkpoints. The best are part of the run's state, so reverting reads no file, and the
// saved model can always be written again from them.
class WeightKeeper final : public Stateful {
 public:
  WeightKeeper(const RunSetup& setup, std::optional<double> ema_decay,
               const KeepCheckpoints* policy, const Path& state_files);

  void after_update(int64_t step) const;

  // Runs `work` with the weights that are evaluated and saved in place: the average, if one is
  // kept.
  void with_evaluated_weights(const std::function<void()>& work) const;
  // Call it from such work.
  void record(const Progress& progress, const Checkpoint& checkpoint);

  // False if there are no best weights yet.
  bool revert() const;
  void forget_checkpoints() {
    if (checkpoints_) checkpoints_->clear();
  }
  bool is_finite() const { return live_.is_finite(); }

  // Brings the saved model and the checkpoint folder up to date.
  void publish();
  // Makes the best weights, or the mean of the checkpoints, the live and the saved ones. Returns
  // whether it averaged.
  bool finish(const Progress& progress);

  void exchange(const State& state) override;

 private:
  const RunSetup& setup_;
  std::map<std::string, std::string> kept_checksums_;  // Of the vocabularies that the weights fit.
  WeightCopy live_;
  WeightCopy best_;
  std::optional<int64_t> best_step_;
  double best_seconds_ = 0;
  bool best_is_published_ = false;
  double ema_decay_;
  std::optional<WeightCopy> average_;
  std::optional<CheckpointManager> checkpoints_;
};

}  // namespace xtrain
