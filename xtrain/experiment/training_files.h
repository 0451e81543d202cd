#pragma once

#include "xtrain/experiment/experiment.h"

namespace xtrain {

// Finds the files that each component will be trained on. This precedes building, since
// vocabularies decide the shapes of weights. Call it after preprocessing.
TrainingFiles find_training_files(const Experiment::Args& experiment);

}  // namespace xtrain
