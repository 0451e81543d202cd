#pragma once

#include "xtrain/config/registry.h"

namespace xtrain {

// The whole `xtrain` command, for a `main` of your own. Returns the exit status.
int run_program(int argc, char** argv, void (*add_components)(Registry&) = nullptr);

}  // namespace xtrain
