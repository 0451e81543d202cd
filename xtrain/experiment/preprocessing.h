#pragma once

#include "xtrain/experiment/experiment_file.h"

namespace xtrain {

// Runs an experiment's preprocessing tasks. An output is made again when its inputs or settings
// have changed. A file without an OutputNote, or one that the user has edited, is never replaced:
// it must equal what the task makes now. `trusts_unnoted` skips that check for files without a
// note.
void run_preprocessing(const CheckedExperiment& experiment, const Registry& registry,
                       bool trusts_unnoted);

}  // namespace xtrain
