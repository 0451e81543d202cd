#include "xtrain/train/memory_estimate.h"

#include "xtrain/base/log.h"

namespace xtrain {

MemoryEstimate::MemoryEstimate(const ParameterGroups& groups, int copies) {
  for (const Named<ParameterGroup>& named : groups) {
    ParameterGroup& group = *named.object;
    weights += group.weight_bytes();
    if (!group.frozen()) training += copies * group.weight_bytes();
    int64_t packed = group.memory_notes().output_weights;
    for (const Parameter& parameter : group.parameters())
      packed += parameter.matrices > 0 ? parameter.size : 0;
    evaluation += static_cast<double>(packed * group.weights().element_size());
    if (advice.empty()) advice = group.memory_notes().advice;
  }
}

void MemoryEstimate::expect_to_fit(size_t available) const {
  constexpr double kGigabyte = 1e9;
  if (weights + training + evaluation >= kGigabyte) {
    log::info(
        "Memory: {:.1f} GB of weights, {:.1f} GB more to train them and {:.1f} GB to evaluate, "
        "besides the batches; {:.1f} GB are free for all but the weights",
        weights / kGigabyte, training / kGigabyte, evaluation / kGigabyte,
        static_cast<double>(available) / kGigabyte);
  }
  require_memory(training + evaluation, "training, besides the weights themselves,", available,
                 advice);
}

}  // namespace xtrain
