#pragma once

#include "xtrain/base/files.h"

namespace xtrain {

// An empty temporary file that no folder lists, so that not even a kill leaves it behind. It is in
// memory if the temporary folder cannot hold such files. `purpose` stands for it in messages.
File unnamed_file(const std::string& purpose);

// A path by which this process can open the file for as long as it stays open.
Path path_of_descriptor(const File& file);

}  // namespace xtrain
