#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "xtrain/base/state.h"

namespace xtrain {

enum class Verdict : uint8_t {
  best,     // Save these weights.
  keep,     // No improvement; go on as before.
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

// Learning-rate decay on a plateau, and early stopping. It takes each checkpoint's dev score and
// returns what the Runner should do.
class Plateau final : public Stateful {
 public:
  explicit Plateau(const PlateauRules& rules) : rules_(rules) {}

  // Higher scores are better. One that is not finite counts as no improvement.
  Verdict decide(double score);

  bool stopped() const { return stopped_; }
  std::optional<double> best() const { return best_; }

  void exchange(const State& state) override;

 private:
  PlateauRules rules_;
  std::optional<double> best_;
  int misses_ = 0;  // Checkpoints since the best score or the last decay.
  int misses_since_best_ = 0;
  int decays_ = 0;
  bool stopped_ = false;
};

}  // namespace xtrain
