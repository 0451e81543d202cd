#pragma once

#include <span>

#include "xtrain/base/files.h"
#include "xtrain/config/registry.h"

namespace xtrain {

// Writes one self-contained HTML page about the runs at `paths`, each a model file or a folder to
// search. It reads stored files alone. The registry says which settings name outputs, and need not
// know every component. Returns the number of runs.
size_t write_run_page(std::span<const Path> paths, const Path& page_file, const Registry& registry,
                      bool overwrite = false);

}  // namespace xtrain
