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
  std::vector<std::string> names;     // The experiments to run; empty means all.
  std::vector<std::string> defines;   // KEY=VALUE
  std::vector<std::string> settings;  // path=value
  std::vector<Preset> presets;
  bool overwrite = false;
  std::optional<Path> dry_run_folder{};  // If set, all outputs are redirected into it.
};

// An experiment that has passed every check.
struct CheckedExperiment {
  Node config;  // Resolved.
  Experiment::Args args;
  std::vector<NamedFile> inputs;
  std::vector<NamedFile> outputs{};
  Path file{};  // The experiment file, if any.
  std::optional<SweepPoint> sweep{};
  std::vector<CheckedExperiment> later_rungs{};  // The same run with higher limits.
};

// Reads and checks a file that holds one experiment, a list or a mapping of them. A sweep is
// expanded into its runs. Throws one ConfigError for all mistakes.
std::vector<CheckedExperiment> load_experiments(const Path& file, const Request& request,
                                                const Registry& registry);

// Checks an experiment that was put together in C++. {EXP_DIR} is the working directory.
CheckedExperiment check_experiment(const Draft& experiment, const Registry& registry);

// Resolves the experiment in a model file, but does not check it.
Node read_saved_config(const Path& model_file, const std::vector<std::string>& settings,
                       const Registry& registry, Diagnostics& diagnostics);

// Resolves and checks the experiment in `text`, the present or future content of a model file.
Experiment::Args load_saved_experiment(const Path& model_file, std::string text,
                                       const Registry& registry);

}  // namespace xtrain
