#include "xtrain/starter/plan.h"

#include <cmath>
#include "xtrain/base/strings.h"

namespace xtrain::starter {

std::string describe_time(int64_t updates, double seconds, double asked_seconds, const Pace& pace) {
  return fmt::format(
      "Time: {}, in about {:.3g} minutes{}{}", count_of(updates, "update"), seconds / 60,
      seconds > 1.2 * asked_seconds
          ? ", since reading and scoring these files leaves too little of the time"
          : "",
      pace.was_crowded ? "\nWarning: other programs were using the CPUs, so this plan is for a "
                         "slow machine. For "
                         "more updates, repeat the command when it is idle, or with fewer --threads"
                       : "");
}

int64_t round_count(double count) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(count, 10.0))) - 1);
  return std::max<int64_t>(1, std::llround(std::round(count / unit) * unit));
}

}  // namespace xtrain::starter
