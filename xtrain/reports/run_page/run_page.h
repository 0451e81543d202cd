#pragma once

#include <span>

#include "xtrain/base/files.h"

namespace xtrain {

// Writes one self-contained HTML page about the runs at `paths`, each a model file or a folder to
// search. It reads stored files alone, and needs no registry. Returns the number of runs.
size_t write_run_page(std::span<const Path> paths, const Path& page_file, bool overwrite = false);

}  // namespace xtrain
