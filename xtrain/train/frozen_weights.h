#pragma once

#include <string>
#include <vector>

#include "xtrain/base/state.h"
#include "xtrain/train/run_setup.h"

namespace xtrain {

// The part of a run's state that concerns its frozen groups. They may be gigabytes that never
// change, so the state has only their checksums. A resumed run makes them as the first one did,
// from a published model or a parent. If that is gone or has changed, they come from the run's own
// model.
class FrozenWeights final : public Stateful {
 public:
  explicit FrozenWeights(const RunSetup& setup);

  // Whether the state can depend on the model's weights file.
  bool needs_model_file() const { return !left_out_.empty(); }

  void exchange(const State& state) override;

 private:
  struct LeftOut {
    Named<ParameterGroup> group;
    std::string checksum;
  };

  void restore(const State& state);

  Path model_weights_;
  std::vector<LeftOut> left_out_;
  // Tiny groups stay in the state. A calibration is one, and is fitted even if it is frozen.
  ParameterGroups kept_;
};

}  // namespace xtrain
