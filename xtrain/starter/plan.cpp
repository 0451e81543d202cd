#include "xtrain/starter/plan.h"

#include <cmath>

namespace xtrain::starter {

int64_t round_count(double count) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(count, 10.0))) - 1);
  return std::max<int64_t>(1, std::llround(std::round(count / unit) * unit));
}

}  // namespace xtrain::starter
