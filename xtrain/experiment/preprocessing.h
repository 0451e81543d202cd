#pragma once

#include "xtrain/experiment/experiment_file.h"

namespace xtrain {

// Runs an experiment's preprocessing tasks. An output is made again when the inputs or settings
// that made it have changed. One that xtrain has no note of, or that the user has edited, is never
// replaced: it must be what the task makes now, unless `trusts_unnoted` outputs.
void run_preprocessing(const CheckedExperiment& experiment, const Registry& registry,
                       bool trusts_unnoted);

}  // namespace xtrain
