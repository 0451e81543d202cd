#pragma once

#include <optional>
#include <string_view>

#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"
#include "xtrain/train/batch_feed.h"
#include "xtrain/train/trackers.h"
#include "xtrain/train/validator.h"

namespace xtrain {

// When a task's training ends, unless its dev scores end it sooner.
struct Limits {
  std::optional<int64_t> run_for_epochs{};
  std::optional<int64_t> run_for_steps{};
  std::optional<double> run_for_minutes{};
};

constexpr std::tuple kLimitRows{
    arg("run_for_epochs", &Limits::run_for_epochs, "Stop after this many epochs; 0 skips training.")
        .at_least(0)
        .may_change(Change::limit),
    arg("run_for_steps", &Limits::run_for_steps, "Stop after this many updates.")
        .at_least(0)
        .may_change(Change::limit),
    arg("run_for_minutes", &Limits::run_for_minutes,
        "Stop after this long, not counting time spent stopped.")
        .above(0)
        .may_change(Change::limit)};

inline bool can_end(const Limits& limits, const PlateauRules& plateau) {
  return limits.run_for_epochs || limits.run_for_steps || limits.run_for_minutes ||
         plateau.lr_decay < 1 || plateau.stop_patience;
}

// One thing to learn: a model with its loss, training data (BatchFeed), dev sets (Validator) and
// limits. A regimen holds one or more tasks, and the Runner draws batches from them. Tasks share
// weights by referring to the same components.
class TrainingTask : public Component, public Stateful {
 public:
  static constexpr std::string_view kind = "training task";

  virtual BatchFeed& feed() = 0;
  virtual Validator& validator() = 0;
  virtual const Limits& limits() const = 0;
  virtual const TrainLossTracker::Args& reporting() const = 0;
  virtual const std::string& name() const = 0;

  // The model that the task trains; null if there is no single one.
  virtual const InferenceModel* model() const { return nullptr; }

  // The scalar loss, summed over the batch's sentences.
  virtual Tensor loss(const Batch& batch, Pass& pass) const = 0;

  virtual bool checkpoint_due() const = 0;
  virtual void note_checkpoint() = 0;
};

}  // namespace xtrain
