#include "xtrain/train/plateau.h"

#include <cmath>

namespace xtrain {

Verdict Plateau::decide(double score) {
  if (std::isfinite(score) && (!best_ || score > *best_)) {
    best_ = score;
    misses_ = misses_since_best_ = 0;
    return Verdict::best;
  }
  ++misses_;
  ++misses_since_best_;
  const int patience =
      decays_ == 0 ? rules_.initial_patience.value_or(rules_.patience) : rules_.patience;
  const bool on_plateau = rules_.lr_decay < 1 && misses_ >= patience;
  stopped_ = misses_since_best_ == rules_.stop_patience ||
             (on_plateau && decays_ >= rules_.lr_decay_times);
  if (stopped_) return Verdict::stop;
  if (!on_plateau) return Verdict::keep;
  ++decays_;
  misses_ = 0;
  return rules_.restart_trainer ? Verdict::restart : Verdict::decay;
}

void Plateau::exchange(const State& state) {
  state.field("best", best_);
  state.field("misses", misses_);
  state.field("misses_since_best", misses_since_best_);
  state.field("decays", decays_);
  state.field("stopped", stopped_);
}

}  // namespace xtrain
