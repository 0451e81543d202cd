#include "xtrain/base/profile.h"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <utility>

#include "xtrain/base/stopwatch.h"

namespace xtrain {
namespace {

constexpr std::array kPhaseNames{"data",       "forward", "backward",    "update",
                                 "evaluation", "saving",  "other ranks", "the rest"};

struct Profile {
  // Returns the phase that ends.
  Phase enter(Phase next) {
    seconds[static_cast<size_t>(phase)] += watch.lap();
    return std::exchange(phase, next);
  }

  std::array<double, kPhaseNames.size()> seconds{};
  Phase phase = Phase::other;
  Stopwatch watch;
};

thread_local Profile profile;

}  // namespace

InPhase::InPhase(Phase phase) : outer_(profile.enter(phase)) {}

InPhase::~InPhase() { profile.enter(outer_); }

void restart_profile() { profile = {.phase = profile.phase}; }

std::string describe_profile() {
  profile.enter(profile.phase);
  const double total = std::reduce(profile.seconds.begin(), profile.seconds.end());
  std::string table = fmt::format("Where {:.2f} s went:", total);
  for (size_t i = 0; i < kPhaseNames.size(); ++i) {
    if (profile.seconds[i] == 0) continue;
    table += fmt::format("\n  {:<12}{:>10.2f} s{:>6.1f}%", kPhaseNames[i], profile.seconds[i],
                         100 * profile.seconds[i] / total);
  }
  return table;
}

}  // namespace xtrain
