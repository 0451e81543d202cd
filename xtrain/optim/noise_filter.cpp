#include "xtrain/optim/noise_filter.h"

#include <cmath>
#include <numeric>

namespace xtrain {

bool NoiseFilter::is_noisy(double norm) {
  if (norm <= 0) return false;
  const auto count = static_cast<double>(log_norms_.size());
  const double mean = std::accumulate(log_norms_.begin(), log_norms_.end(), 0.0) / count;
  double squares = 0;
  for (const float value : log_norms_) squares += (value - mean) * (value - mean);
  const auto log_norm = static_cast<float>(std::log(norm));
  const double distance = std::abs(log_norm - mean);
  const bool noisy =
      seen_ >= std::ssize(log_norms_) && distance > 0 && distance >= 4 * std::sqrt(squares / count);
  log_norms_[seen_++ % log_norms_.size()] = log_norm;
  return noisy;
}

void NoiseFilter::exchange(const State& state) {
  state.field("log_norms", log_norms_);
  state.field("seen", seen_);
}

}  // namespace xtrain
