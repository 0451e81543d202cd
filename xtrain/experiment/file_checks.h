#pragma once

#include <map>
#include <set>

#include "xtrain/config/loader.h"

namespace xtrain {

bool has_reload_command(const Node& experiment);

// Whether `output` is a hyp_file of a task without inference, which reads it instead of writing it.
bool is_only_scored(const Node& experiment, const NamedFile& output);
// Moves such hyp_files to the inputs, unless another task of the experiment writes them.
NamedFiles with_scored_files_as_inputs(const Node& experiment, NamedFiles files);

// Finds missing inputs and clashing outputs among the experiments of one file, without opening any.
class FileChecker {
 public:
  FileChecker(const Registry& registry, Diagnostics& diagnostics)
      : registry_(registry), diagnostics_(diagnostics) {}

  // Call it in the order in which the experiments run: one may make the next one's inputs.
  void check(const Node& experiment, const NamedFiles& files, bool needs_inputs);

 private:
  void check_input(const NamedFile& input) const;
  void check_preprocessing(const NamedFiles& files);
  void check_outputs(const Node& experiment, const NamedFiles& files);
  void check_models_reporter(const Node& experiment, const NamedFile& output) const;
  void refuse_overwriting(const NamedFile& output) const;
  bool will_be_made(const Path& path) const;

  const Registry& registry_;
  Diagnostics& diagnostics_;
  // These sets hold paths with links resolved.
  std::set<Path> made_;
  std::set<Path> given_;    // Inputs that nothing makes.
  std::set<Path> of_runs_;  // Outputs that belong to one experiment, unlike preprocessed files.
};

}  // namespace xtrain
