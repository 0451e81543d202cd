#pragma once

#include "xtrain/base/files.h"
#include "xtrain/config/registry.h"

// The entry point that a plugin defines.
extern "C" void xtrain_plugin_v1(xtrain::Registry& registry);

namespace xtrain {

// Adds the components of a shared library, which is never unloaded.
void load_plugin(const Path& library, Registry& registry);

}  // namespace xtrain
