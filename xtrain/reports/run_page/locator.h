#pragma once

#include <string>
#include <string_view>

#include "xtrain/base/files.h"

namespace xtrain {

// Finds the files that a saved config names. It records neither {EXP_DIR} nor where the run
// started, and the run may have been moved since; but its files have kept their places relative to
// the model, whose saved path and real path are both known.
class Locator {
 public:
  Locator(std::string name, std::string_view saved_model_file, const Path& model_file);

  // Looks for the file relative to the model, and then relative to the working directory.
  Path locate(std::string_view saved) const;
  // With {EXP} filled in, and the working directory standing for {EXP_DIR}.
  Path expand(std::string_view saved) const;

 private:
  std::string name_;
  Path saved_folder_;
  Path real_folder_;
};

// Whether `path` is a regular file. Pipes and devices do not count, since reading them might never
// end.
bool is_stored_file(const Path& path);

}  // namespace xtrain
