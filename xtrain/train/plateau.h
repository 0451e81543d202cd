#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "xtrain/base/state.h"

namespace xtrain {

enum class Verdict : uint8_t {
  best,     // Save these weights.
  keep,     // A miss; go on as before.
  decay,    // Lower the rate.
  restart,  // Lower the rate, clear the moments and go back to the best weights.
  stop,
};

constexpr auto names_of(Verdict /*unused*/) {
  return std::array{"best", "keep", "decay", "restart", "stop"};
}

struct PlateauRules {
  double lr_decay = 1;
  int lr_decay_times = 3;
  int patience = 1;
  std::optional<int> initial_patience{};
  std::optional<int> stop_patience{};
  bool restart_trainer = false;
};

// Dev scores in, verdicts out.
class Plateau final : public Stateful {
 public:
  explicit Plateau(const PlateauRules& rules) : rules_(rules) {}

  // Higher is better. A score that is not finite is a miss.
  Verdict judge(double score);

  bool stopped() const { return stopped_; }
  std::optional<double> best() const { return best_; }

  void exchange(const State& state) override;

 private:
  PlateauRules rules_;
  std::optional<double> best_;
  int misses_ = 0;  // Since the best score or the last decay.
  int misses_since_best_ = 0;
  int decays_ = 0;
  bool stopped_ = false;
};

}  // namespace xtrain
