#include "xtrain/experiment/earlier_run.h"

#include <algorithm>

#include "xtrain/base/log.h"
#include "xtrain/config/compare.h"
#include "xtrain/store/state_store.h"
#include "xtrain/train/checkpoint_shelf.h"

namespace xtrain {
namespace {

// Whether a limit or the final evaluation has changed.
bool compare_with_saved(const CheckedExperiment& experiment, const ModelFiles& files,
                        const Registry& registry) {
  if (!exists(files.config)) {
    throw InputError(
        "{} is missing, though its run's other files are there. Put it back, or start again with "
        "--overwrite",
        files.config.string());
  }
  Diagnostics diagnostics;
  const Node saved = read_saved_config(files.config, {}, registry, diagnostics);
  std::string refused;
  bool new_limit = false;
  for (const Difference& difference : compare_configs(saved, experiment.config, registry)) {
    new_limit = new_limit || difference.change == Change::limit;
    if (difference.change != Change::refused) continue;
    refused += fmt::format("  {}: was {}, is now {}\n", difference.path, difference.before,
                           difference.after);
  }
  if (refused.empty()) return new_limit;
  throw InputError(
      "{} comes from a run with other settings:\n{}Only limits, logging and `evaluate` may change. "
      "To start again, use --overwrite; to keep both, give this run another name or model_file",
      files.config.string(), refused);
}

bool model_is_sound(const ModelFiles& files) {
  try {
    const TensorFile weights(files.weights(), kWeightsFormat);
    return true;
  } catch (const InputError& error) {
    log::warn("{}; making it again from the run's state", error.what());
    return false;
  }
}

}  // namespace

std::optional<Path> input_newer_than_results(const CheckedExperiment& experiment) {
  std::error_code missing;
  const auto finished =
      last_write_time(ModelFiles{experiment.args.globals().model_file.path}.results(), missing);
  for (const NamedFile& input : experiment.inputs) {
    Path path = or_gzipped(input.path);
    if (is_regular_file(path, missing) && last_write_time(path, missing) > finished) return path;
  }
  return std::nullopt;
}

Start decide_start(const CheckedExperiment& experiment, const Registry& registry) {
  const ModelFiles files{experiment.args.globals().model_file.path};
  const bool done = read_results(files).has_value();
  const bool has_state = !StateStore(files.state()).empty();
  if (!done && !has_state) {
    // Training saves its state before any weights, so these would be someone's model.
    if (experiment.args.train && exists(files.weights())) {
      throw InputError(
          "{} holds a model but no state to continue from. To replace it, use --overwrite",
          files.data().string());
    }
    return Start::afresh;
  }
  const bool new_limit = compare_with_saved(experiment, files, registry);
  if (!experiment.args.train) {
    // Nothing was trained, so nothing is lost by doing it again.
    return new_limit || input_newer_than_results(experiment) ? Start::afresh : Start::report;
  }
  if (has_state) return done && !new_limit && model_is_sound(files) ? Start::report : Start::resume;
  if (!new_limit) return Start::report;
  throw InputError(
      "a limit or `evaluate` has changed, but {} has no state to continue from. To go on from the "
      "model, load it with !LoadSerialized under another name; to start again, use --overwrite",
      files.state().string());
}

void clear_earlier_run(const ModelFiles& files, const Path& log_file) {
  // In an order that leaves a whole, resumable run or none if it is cut short.
  std::filesystem::remove(files.results());
  std::filesystem::remove(files.weights());
  StateStore(files.state()).clear();
  for (const Path& checkpoint : list_checkpoints(files.checkpoints())) {
    std::filesystem::remove(checkpoint);
  }
  for (const Path& path : {log_file, with_suffix(log_file, ".jsonl")}) {
    if (is_regular_file(path)) std::filesystem::remove(path);
  }
}

}  // namespace xtrain
