#pragma once

#include <functional>
#include "xtrain/config/registry.h"

namespace xtrain {

// A component as a model file has it; null for one that is new.
using SavedForm = std::function<const Node*(const Node& component)>;

// Completes each partly written `inference` in the resolved `config`. A task's inherits from its
// model's, and a model's from what it was saved with, or else its default. So adding a reporter or
// widening the beam keeps the other search settings.
void complete_partial_inferences(Node& config, const Registry& registry,
                                 const SavedForm& saved_form);

// For a run that began with other defaults for searches and metrics: those arguments that `config`
// leaves out take the values that the run stored.
void keep_stored_defaults(Node& config, const Node& stored, const Registry& registry);

}  // namespace xtrain
