#pragma once

#include "xtrain/config/node.h"

// What xnmt has and xtrain does not, so that it is refused by name.
namespace xtrain {

class Registry;

void register_unsupported_tags(Registry& registry);

// Throws an InputError if the YAML is that of a model which xnmt saved.
void refuse_xnmt_model(const Node& config);

}  // namespace xtrain
