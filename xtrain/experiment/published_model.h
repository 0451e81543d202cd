#pragma once

#include <string>
#include <vector>

#include "xtrain/config/diagnostics.h"
#include "xtrain/config/node.h"
#include "xtrain/config/registry.h"

// A published model may be named wherever a saved one is loaded to predict.
namespace xtrain {

// Whether it is a folder with a config.json, or has the form "org/name". A name that could as well
// be a mistyped path is not taken for one on the hub, which would be told of it.
bool names_published_model(const Path& name);

// The resolved experiment whose `model` runs it as it is. `settings` are those of --set.
Node config_of_published_model(const Path& name, const std::vector<std::string>& settings,
                               const Registry& registry, Diagnostics& diagnostics);

}  // namespace xtrain
