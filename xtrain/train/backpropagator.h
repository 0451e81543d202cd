#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "xtrain/nn/parameters.h"
#include "xtrain/train/training_task.h"

namespace xtrain {

// Runs forward and backward passes in this process, and adds to the parameters' gradients.
class Backpropagator {
 public:
  // What all slices of a batch have in common.
  struct Lesson {
    const TrainingTask* task;
    int64_t updates_made;
    int64_t divisor;  // Of the gradient.
  };

  struct Result {
    Tensor loss;  // Summed over the batch.
    Tallies tallies;

    Result& operator+=(const Result& other);
  };

  Backpropagator(ParameterGroups groups, Random random);

  // A batch that does not fit a device's memory is done in slices.
  Result run(const Lesson& lesson, const Batch& batch);

 private:
  Result run_on_device(const Lesson& lesson, const Batch& batch);
  Result run_in_slices(const Lesson& lesson, const Batch& batch);
  Result run_whole(const Lesson& lesson, const Batch& batch) const;

  ParameterGroups groups_;
  Random random_;
  // On a device: this update's batches, since a pass that fails spoils the gradient of them all.
  std::vector<std::pair<Lesson, Batch>> window_;
  size_t most_tokens_ = std::numeric_limits<size_t>::max();
  Batch last_tried_;
};

}  // namespace xtrain
