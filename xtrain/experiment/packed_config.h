#pragma once

#include <string>
#include <vector>

#include "xtrain/config/registry.h"

namespace xtrain {

// A model that can be loaded from a saved experiment.
struct OfferedModel {
  std::string path;  // Where the config defines it.
  std::string task;  // What --task calls it; empty if it needs none.
};

std::vector<OfferedModel> offered_models(const Node& config);

// A resolved saved config without its author's folders, commands, placeholders and preprocessing.
// Inputs keep their base names, and outputs get usual places. Nothing changes that a prediction
// depends on; if such a value names a place, there is a warning.
Node config_for_pack(Node config, const Registry& registry);

}  // namespace xtrain
