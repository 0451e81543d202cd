#include "xtrain/metrics/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/random.h"

namespace xtrain {
namespace {

// Runs on one thread: sums are quick, and a plugin's evaluate() need not be thread-safe.
std::vector<double> resampled_differences(const Measurement& system, const Measurement& baseline,
                                          const BootstrapOptions& options) {
  Random random = Random(options.seed).fork("bootstrap");
  std::vector<size_t> sample(system.sentences);
  std::vector<double> differences;
  for (int i = 0; i < options.resamples; ++i) {
    for (size_t& sentence : sample) sentence = random.below(sample.size());
    const double difference = system.value_of(sample) - baseline.value_of(sample);
    if (!std::isnan(difference)) differences.push_back(difference);
  }
  return differences;
}

// A tie counts for both sides. The 1 keeps p above 0, which no number of resamples could show.
double two_sided_p(std::span<const double> differences) {
  const auto not_above = std::ranges::count_if(differences, [](double one) { return one <= 0; });
  const auto not_below = std::ranges::count_if(differences, [](double one) { return one >= 0; });
  return std::min(1.0, 2.0 * (std::min(not_above, not_below) + 1) / (differences.size() + 1));
}

}  // namespace

std::string SystemComparison::describe() const {
  return fmt::format(
      "{}\n  baseline: {}\n"
      "  difference: {:.4f} - {:.4f} = {:+.4f}, 95% interval [{:+.4f}, {:+.4f}], p = {:.3g}",
      score.describe(), baseline.describe(), score.value, baseline.value, difference(), low, high,
      p);
}

SystemComparison paired_bootstrap(const Measurement& system, const Measurement& baseline,
                                  const BootstrapOptions& options) {
  if (system.sentences != baseline.sentences) {
    throw Error("the output has {} sentences but the baseline has {}; they must be the same ones",
                system.sentences, baseline.sentences);
  }
  if (system.sentences < 2) {
    throw InputError("comparing systems takes at least 2 sentences that both decoded, got {}",
                     system.sentences);
  }
  std::vector<double> differences = resampled_differences(system, baseline, options);
  if (differences.empty()) {
    constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
    return {system.score, baseline.score, kUndefined, kUndefined, kUndefined};
  }
  std::ranges::sort(differences);
  // 2.5% from each end, counted so that the interval leaves out 0 just when p is at most 0.05.
  const size_t rank = std::max<size_t>((differences.size() + 1) / 40, 1);
  return {.score = system.score,
          .baseline = baseline.score,
          .low = differences[rank - 1],
          .high = differences[differences.size() - rank],
          .p = two_sided_p(differences)};
}

}  // namespace xtrain
