#pragma once

#include "xtrain/starter/new_experiment.h"

namespace xtrain::starter {

// new_experiment() for the tasks that annotate sentences.
std::string new_annotator_experiment(const Brief& brief, const Registry& registry, const Say& say);

}  // namespace xtrain::starter
