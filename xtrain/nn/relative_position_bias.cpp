#include "xtrain/nn/relative_position_bias.h"

#include <algorithm>
#include <cmath>

#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"

namespace xtrain::nn {

RelativePositionBias::RelativePositionBias(const Scope& scope, int64_t heads,
                                           DistanceBuckets buckets, bool causal)
    : table_(scope.declare("weight", {buckets.count, heads}, {})),
      buckets_(buckets),
      causal_(causal) {}

int32_t RelativePositionBias::bucket(int64_t distance) const {
  constexpr double kRounding = 1e-9;  // A distance on a boundary begins its bucket.
  const int64_t a_side = causal_ ? buckets_.count : buckets_.count / 2;
  const int64_t exact = a_side / 2;
  int64_t number = causal_ ? std::max<int64_t>(-distance, 0) : std::abs(distance);
  if (number > exact) {
    const auto log_over_exact = [&](int64_t x) { return std::log(x) - std::log(exact); };
    const double share = log_over_exact(number) / log_over_exact(buckets_.farthest);
    number = std::min(
        a_side - 1,
        exact + static_cast<int64_t>((share * static_cast<double>(a_side - exact)) + kRounding));
  }
  return static_cast<int32_t>(!causal_ && distance > 0 ? a_side + number : number);
}

Tensor RelativePositionBias::scores(int64_t longest) const {
  std::vector<int32_t> rows;
  for (int64_t distance = 1 - longest; distance < longest; ++distance)
    rows.push_back(bucket(distance));
  return ops::widened(ops::gather_rows(table_, rows)).t().contiguous();
}

}  // namespace xtrain::nn
