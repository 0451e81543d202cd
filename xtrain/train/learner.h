#pragma once

#include <map>
#include <memory>
#include <vector>

#include "xtrain/ranks/gradient_sum.h"
#include "xtrain/ranks/process_group.h"
#include "xtrain/train/backpropagator.h"
#include "xtrain/train/regimen.h"

namespace xtrain {

// Computes a batch's gradient and adds it to the parameters' gradient buffers. A single process
// runs the Backpropagator directly. With several ranks, each gets a slice of the batch, and their
// gradients are summed with the last batch of the update.
class Learner final : public SharedWork {
 public:
  // A batch's position among the batches of its update.
  struct Place {
    int64_t updates_made;
    bool first;
    bool last;
  };

  using Result = Backpropagator::Result;

  // `process_group` is null in a single process.
  Learner(TrainingRegimen& regimen, const ParameterGroups& groups, Random random,
          ProcessGroup* process_group);

  Result learn(const TrainingTask& task, const Batch& batch, const Place& place);
  // Runs each task's longest pair, so that running out of memory is reported before training
  // starts. The tasks' data must be open.
  void try_longest_pairs() const;

  Message do_share(const Message& share) const override;

 private:
  [[noreturn]] void refuse(const OversizedPair& pair) const;
  Result learn_on_ranks(const Backpropagator::StepContext& context, const Batch& batch,
                        const Place& place);

  std::vector<TrainingTask*> tasks_;
  bool per_sentence_;
  std::unique_ptr<Backpropagator> here_;
  std::unique_ptr<GradientSum> sum_;
  std::map<const TrainingTask*, GradientSum::Order> orders_;
};

}  // namespace xtrain
