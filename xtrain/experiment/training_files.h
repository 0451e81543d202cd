#pragma once

#include "xtrain/experiment/experiment.h"

namespace xtrain {

// Which files each component is about to be trained on. It is known before anything is built,
// since vocabularies give the weights their shapes. Call it when preprocessing has made the files.
TrainingFiles find_training_files(const Experiment::Args& experiment);

}  // namespace xtrain
