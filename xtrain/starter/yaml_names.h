#pragma once

#include <string>
#include "xtrain/base/files.h"

namespace xtrain::starter {

// In quotes. Throws an InputError for a text that an experiment file cannot hold.
std::string yaml_string(const std::string& text);

// Relative to the experiment file if it was typed as a relative path, so that both can be moved.
std::string file_in_yaml(const Path& name, const Path& experiment);

}  // namespace xtrain::starter
