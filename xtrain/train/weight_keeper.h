#pragma once

#include <functional>
#include <optional>

#include "xtrain/train/checkpoint_manager.h"
#include "xtrain/train/events.h"
#include "xtrain/train/frozen_weights.h"
#include "xtrain/train/run_setup.h"
#include "xtrain/train/validator.h"

namespace xtrain {

// Holds every version of the weights during training: the live ones, their moving average, the best
// so far and the kept checkpoints. It also writes the model's weights file. The best weights are
// part of the run's state, so reverting reads no file, and the model can always be written again
// from them.
class WeightKeeper final : public Stateful {
 public:
  WeightKeeper(const RunSetup& setup, std::optional<double> ema_decay,
               const KeepCheckpoints* policy, const Path& state_files);

  void after_update(int64_t step) const;

  // Runs `work` with the moving average, if one is kept, swapped in for the live weights.
  void with_evaluated_weights(const std::function<void()>& work) const;
  // Keeps the current weights if the checkpoint earns it. Call it inside with_evaluated_weights().
  void record(const Progress& progress, const Checkpoint& checkpoint);

  // Goes back to the best weights. Returns false if there are none yet.
  bool revert() const;
  void forget_checkpoints() {
    if (checkpoints_) checkpoints_->clear();
  }
  bool is_finite() const { return live_.is_finite(); }

  // Call it before saving the state, which leaves the frozen weights to the model's file.
  void secure_frozen_weights(int64_t step) const;
  // Brings the saved model and the checkpoint folder up to date.
  void publish();
  // Loads and saves the final model: the best weights, or the mean of the kept checkpoints. Returns
  // whether it averaged.
  bool finish(const Progress& progress);

  void exchange(const State& state) override;

 private:
  const RunSetup& setup_;
  // Checksums of the files kept with the model, such as vocabularies, by name.
  std::map<std::string, std::string> kept_checksums_;
  FrozenWeights frozen_;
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
