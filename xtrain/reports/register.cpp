#include "xtrain/reports/attention_reporter.h"
#include "xtrain/reports/compare_mt_reporter.h"
#include "xtrain/reports/oov_statistics_reporter.h"
#include "xtrain/reports/reference_diff_reporter.h"
#include "xtrain/reports/reporter.h"

namespace xtrain {

void register_reporters(Registry& registry) {
  registry.add<AttentionReporter>();
  registry.add<ReferenceDiffReporter>();
  registry.add<CompareMtReporter>();
  registry.add<OOVStatisticsReporter>();
}

}  // namespace xtrain
