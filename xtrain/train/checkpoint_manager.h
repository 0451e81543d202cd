#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/nn/model_weights.h"
#include "xtrain/train/keep_checkpoints.h"

namespace xtrain {

// The last or best few checkpoints. Their files belong to the run's state, which may still need
// one that has been displaced; the folder that the user sees holds hard links to the current ones.
class CheckpointManager final : public Stateful {
 public:
  CheckpointManager(const KeepCheckpoints::Args& policy, Path state_files, Path shown_folder)
      : policy_(policy),
        state_files_(std::move(state_files)),
        shown_folder_(std::move(shown_folder)) {}

  // Saves the weights if they earn a place.
  void offer(const WeightCopy& weights, const KeptFiles& kept, int64_t step,
             std::optional<double> dev_score);
  void publish() const;
  // For when scores no longer compare with the earlier ones.
  void clear() { entries_.clear(); }

  // Those to average for the final model; none if that is not wanted.
  std::vector<Path> files_to_average() const;

  void exchange(const State& state) override;

 private:
  struct Entry {
    std::string name;
    double rank = 0;  // Higher stays longer.
  };

  KeepCheckpoints::Args policy_;
  Path state_files_;
  Path shown_folder_;
  std::vector<Entry> entries_;  // By falling rank.
};

// The checkpoint files in a folder, oldest first.
std::vector<Path> list_checkpoints(const Path& folder);

}  // namespace xtrain
