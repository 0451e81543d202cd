#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain {

// The first records of a corpus file.
struct Excerpt {
  enum class Format : uint8_t { lines, conll, penman, columns };

  Format format = Format::lines;
  std::vector<std::string> records{};
};

// The format is told from the content, since a plugin's reader is unknown here.
Excerpt read_excerpt(const Path& file, size_t most_records);

}  // namespace xtrain
