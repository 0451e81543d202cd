#pragma once

#include "xtrain/experiment/experiment_file.h"
#include "xtrain/store/results.h"

namespace xtrain {

class Ranks;

// Runs an experiment, continues it if it is unfinished, or reports it if it is finished.
Results run_experiment(const CheckedExperiment& experiment, const Registry& registry,
                       bool overwrite, Ranks* ranks = nullptr);

}  // namespace xtrain
