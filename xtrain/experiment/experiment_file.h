#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/config/draft.h"
#include "xtrain/config/resolve.h"
#include "xtrain/experiment/experiment.h"

namespace xtrain {

// What the command line asks of an experiment file.
struct Request {
  std::vector<std::string> names;     // None means all.
  std::vector<std::string> defines;   // KEY=VALUE
  std::vector<std::string> settings;  // path=value
  std::vector<Preset> presets;
  bool overwrite = false;
  std::optional<Path> dry_run_folder{};  // All outputs go under it, in place of where they belong.
};

// An experiment that has passed every check.
struct CheckedExperiment {
  Node config;  // Resolved.
  Experiment::Args args;
  std::vector<NamedFile> inputs;
  std::vector<NamedFile> outputs{};
  Path file{};  // That it was read from, if any.
  std::optional<SweepPoint> sweep{};
  std::vector<CheckedExperiment> later_rungs{};  // The same run with higher limits.
};

// Reads a file in any of the three layouts. A sweep gives each of its runs. Throws one ConfigError
// for all its mistakes.
std::vector<CheckedExperiment> load_experiments(const Path& file, const Request& request,
                                                const Registry& registry);

// The same for an experiment that was put together in C++. {EXP_DIR} is the working directory.
CheckedExperiment check_experiment(const Draft& experiment, const Registry& registry);

// Resolves the experiment in a model file, but does not check it.
Node read_saved_config(const Path& model_file, const std::vector<std::string>& settings,
                       const Registry& registry, Diagnostics& diagnostics);

// The same for the text that a model file has or will have, and checked.
Experiment::Args load_saved_experiment(const Path& model_file, std::string text,
                                       const Registry& registry);

}  // namespace xtrain
