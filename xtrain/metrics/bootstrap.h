#pragma once

#include <cstdint>
#include <string>

#include "xtrain/metrics/measurement.h"

namespace xtrain {

struct BootstrapOptions {
  int resamples = 1000;
  uint64_t seed = 1;
};

struct SystemComparison {
  Score score;
  Score baseline;
  // The 95% interval of the difference, and the two-sided p-value of there being none. They are NaN
  // if no resample has a score.
  double low;
  double high;
  double p;

  double difference() const { return score.value - baseline.value; }
  std::string describe() const;
};

// Paired bootstrap resampling (Koehn, 2004). The resamples depend only on the options and the
// number of sentences, so all metrics see the same ones. Those on which a score is undefined are
// left out.
SystemComparison paired_bootstrap(const Measurement& system, const Measurement& baseline,
                                  const BootstrapOptions& options);

}  // namespace xtrain
