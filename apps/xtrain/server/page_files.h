#pragma once

#include <string_view>
#include <vector>

#include "xtrain/reports/template_files.h"

namespace xtrain::server {

// The files in page/, which the build puts into the program.
std::vector<TemplateFile> page_files();

}  // namespace xtrain::server
