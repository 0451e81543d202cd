#pragma once

#include <vector>

#include "xtrain/config/loader.h"

namespace xtrain {

// Finds missing inputs and clashing outputs among the experiments of one file, without opening any.
class FileChecker {
 public:
  explicit FileChecker(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  // Call it in the order in which the experiments run: one may make the next one's inputs.
  void check(const Node& experiment, const NamedFiles& files, bool needs_inputs);

 private:
  void check_input(const NamedFile& input) const;
  void check_own_file(const NamedFile& output, const NamedFiles& files);
  bool will_be_made(const Path& path) const;

  Diagnostics& diagnostics_;
  std::vector<Path> made_;
  std::vector<Path> models_and_logs_;
};

}  // namespace xtrain
