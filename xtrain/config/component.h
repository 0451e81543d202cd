#pragma once

// All that a file needs to declare a component. See docs/architecture.md.

#include "xtrain/config/child.h"     // IWYU pragma: export
#include "xtrain/config/codec.h"     // IWYU pragma: export
#include "xtrain/config/context.h"   // IWYU pragma: export
#include "xtrain/config/loader.h"    // IWYU pragma: export
#include "xtrain/config/registry.h"  // IWYU pragma: export
#include "xtrain/config/spec.h"      // IWYU pragma: export
