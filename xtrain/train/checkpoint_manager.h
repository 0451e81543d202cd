#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/nn/model_weights.h"
#include "xtrain/train/keep_checkpoints.h"

namespace xtrain {

// Keeps the weights of the last or best few checkpoints. The files belong to the run's saved state,
// which may still need a checkpoint that has since been displaced. The checkpoint folder that the
// user sees holds hard links to the current ones.
class CheckpointManager final : public Stateful {
 public:
  CheckpointManager(const KeepCheckpoints::Args& policy, Path state_files, Path shown_folder)
      : policy_(policy),
        state_files_(std::move(state_files)),
        shown_folder_(std::move(shown_folder)) {}

  // Saves the weights if they are finite and rank among the checkpoints to keep.
  void offer(const WeightCopy& weights, const KeptFiles& kept, int64_t step,
             std::optional<double> dev_score);
  void publish() const;
  // Forgets all checkpoints, for when new scores cannot be compared with theirs.
  void clear() { entries_.clear(); }

  // The checkpoints to average into the final model; none if averaging is off.
  std::vector<Path> files_to_average() const;

  void exchange(const State& state) override;

 private:
  struct Entry {
    std::string name;
    double rank = 0;  // The dev score or the step. The lowest is dropped first.
  };

  KeepCheckpoints::Args policy_;
  Path state_files_;
  Path shown_folder_;
  std::vector<Entry> entries_;  // By falling rank.
};

// The checkpoint files in a folder, oldest first.
std::vector<Path> list_checkpoints(const Path& folder);

}  // namespace xtrain
