#pragma once

#include "xtrain/config/context.h"

namespace xtrain {

// Gives the components that came from a !LoadSerialized their weights. A table whose vocabulary
// has grown keeps its stored rows.
void load_inherited_weights(const Context& context);

}  // namespace xtrain
