#pragma once

#include <functional>

#include "xtrain/config/registry.h"
#include "xtrain/starter/brief.h"

namespace xtrain::starter {

using Say = std::function<void(const std::string& finding)>;

// Looks at the data, times this machine, and returns the text of an experiment file.
std::string new_experiment(const Brief& brief, const Registry& registry, const Say& say);

}  // namespace xtrain::starter
