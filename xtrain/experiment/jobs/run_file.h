#pragma once

#include "xtrain/experiment/jobs/scheduler.h"

namespace xtrain {

struct FileOutcome {
  std::vector<Results> results;  // Of each experiment, in order.
  std::string tables{};
  int status = 0;  // The exit status of the first experiment to fail.
};

// Runs all experiments of a file, and saves each sweep's CSV file beside its models.
FileOutcome run_file(std::span<const CheckedExperiment> experiments, const Scheduler& scheduler,
                     bool overwrite);

}  // namespace xtrain
