#pragma once

#include "xtrain/config/node.h"

// xnmt features that xtrain lacks, listed so that errors can name them.
namespace xtrain {

class Registry;

void register_unsupported_tags(Registry& registry);

// Throws an InputError if the YAML is that of a model which xnmt saved.
void refuse_xnmt_model(const Node& config);

}  // namespace xtrain
