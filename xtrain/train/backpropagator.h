#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/train/training_task.h"

namespace xtrain {

// Thrown when a single sentence pair does not fit the free memory. The catcher adds its file.
class OversizedPair : public InputError {
 public:
  OversizedPair(const TrainingTask* task, const Batch& pair);

  const TrainingTask* task() const { return task_; }
  uint64_t sentence_id() const { return sentence_id_; }

 private:
  const TrainingTask* task_;
  uint64_t sentence_id_;
};

// Runs forward and backward passes in this process, and adds to the parameters' gradients.
class Backpropagator {
 public:
  // What all slices of a batch have in common.
  struct StepContext {
    const TrainingTask* task;
    int64_t updates_made;
    int64_t divisor;  // The loss is divided by it before the backward pass.
  };

  struct Result {
    Tensor loss;  // Summed over the batch.
    Tallies tallies;

    Result& operator+=(const Result& other);
  };

  // With `can_repeat`, a pass that runs out of memory is retried in smaller slices. It must be
  // false if gradients are sent to other ranks during the backward pass.
  Backpropagator(ParameterGroups groups, Random random, bool can_repeat = true);

  // A batch that does not fit the memory is done in slices. If even one pair does not, layers are
  // recomputed from then on.
  Result run(const StepContext& context, const Batch& batch);
  // Throws an OversizedPair if the pair's forward pass runs out of memory even with recomputation.
  // It changes no gradient.
  static void expect_to_fit(const TrainingTask& task, const Batch& pair);

 private:
  void use_less_memory(const TrainingTask* task);
  Result run_in_slices(const StepContext& context, const Batch& batch);
  Result run_whole(const StepContext& context, const Batch& batch) const;

  ParameterGroups groups_;
  Random random_;
  bool can_repeat_;
  // The batches of the current update. All are repeated if one runs out of memory, since the failed
  // pass leaves a partial gradient.
  std::vector<std::pair<StepContext, Batch>> window_;
  size_t most_tokens_ = std::numeric_limits<size_t>::max();
  bool recomputes_ = false;
  Batch last_tried_;
};

}  // namespace xtrain
