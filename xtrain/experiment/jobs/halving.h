#pragma once

#include "xtrain/experiment/jobs/scheduler.h"

namespace xtrain {

// Runs one sweep by successive halving. Each rung's dev scores are saved in `record`, so that the
// same runs go on when the command is typed again.
std::vector<Results> run_with_halving(std::span<const CheckedExperiment> runs,
                                      const Scheduler& scheduler, bool overwrite,
                                      const Path& record);

}  // namespace xtrain
