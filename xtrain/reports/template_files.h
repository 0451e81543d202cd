#pragma once

#include <string_view>
#include <vector>

namespace xtrain {

struct TemplateFile {
  std::string_view name;  // Without its folder.
  std::string_view text;
};

// The *.html, *.svg and *.css files of the source tree. cmake/templates.cmake writes the body.
std::vector<TemplateFile> template_files();

}  // namespace xtrain
