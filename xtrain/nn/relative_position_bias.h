#pragma once

#include "xtrain/nn/parameters.h"

namespace xtrain::nn {

struct DistanceBuckets {
  int64_t count;
  int64_t farthest;  // Distances from this one on share the last bucket.
};

// T5's relative positions (Raffel et al., 2020): each head learns a score for each near distance,
// and for ranges of far ones that widen logarithmically.
class RelativePositionBias {
 public:
  // With `causal`, all buckets are for earlier positions.
  RelativePositionBias(const Scope& scope, int64_t heads, DistanceBuckets buckets, bool causal);

  // The table for ops::Scoring::by_distance, for sentences of up to `longest` rows.
  Tensor scores(int64_t longest) const;
  // The bucket of a distance, which is the key's position minus the query's.
  int32_t bucket(int64_t distance) const;

 private:
  Tensor table_;  // [buckets, heads]
  DistanceBuckets buckets_;
  bool causal_;
};

}  // namespace xtrain::nn
