#pragma once

#include <map>
#include <memory>
#include <vector>

#include "xtrain/ranks/gradient_sum.h"
#include "xtrain/ranks/process_group.h"
#include "xtrain/train/backpropagator.h"
#include "xtrain/train/regimen.h"

namespace xtrain {

// Adds a batch's gradient to the parameters' buffers, with the help of any other ranks.
class Learner final : public SharedWork {
 public:
  // Where a batch stands in its update.
  struct Place {
    int64_t updates_made;
    bool first;
    bool last;
  };

  using Result = Backpropagator::Result;

  // `crew` may be null.
  Learner(TrainingRegimen& regimen, const ParameterGroups& groups, Random random,
          ProcessGroup* process_group);

  Result learn(const TrainingTask& task, const Batch& batch, const Place& place);
  // Refuses now a pair that would run out of memory later. The tasks' data must be open.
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
