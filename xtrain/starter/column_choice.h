#pragma once

#include "xtrain/starter/brief.h"

namespace xtrain::starter {

// The sources and the targets of one set, each a file or columns of a table.
struct Sides {
  Path sources;
  Path targets;
  // Of a table: its chosen columns in the order of a row of the task, and their names in any
  // header.
  std::vector<size_t> columns{};
  size_t width = 0;
  std::vector<std::string> names{};
  std::string description{};  // For the user.
};

// Finds which columns hold what. A dev or test set follows the names of the training set if it has
// them, or its numbers if it has no header. Throws an InputError that says how to choose them, if
// that cannot be told.
Sides find_sides(Task task, std::span<const Path> files, const Sides* training = nullptr);

}  // namespace xtrain::starter
