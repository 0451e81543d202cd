#pragma once

#include <array>
#include <cstdint>

#include "xtrain/base/state.h"

namespace xtrain {

// Spots a gradient whose log norm lies 4 deviations or more from the mean of the last 100.
class NoiseFilter final : public Stateful {
 public:
  // Nothing is noisy until 100 norms have been seen.
  bool is_noisy(double norm);

  void exchange(const State& state) override;

 private:
  std::array<float, 100> log_norms_{};
  int64_t seen_ = 0;
};

}  // namespace xtrain
