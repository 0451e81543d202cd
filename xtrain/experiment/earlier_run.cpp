#include "xtrain/experiment/earlier_run.h"

#include <sys/stat.h>

#include <algorithm>

#include <unistd.h>
#include <set>
#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/output_note.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/arguments.h"
#include "xtrain/experiment/file_checks.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/store/state_store.h"
#include "xtrain/train/checkpoint_manager.h"
#include "xtrain/train/regimen.h"

namespace xtrain {
namespace {

bool model_is_sound(const ModelFiles& files) {
  try {
    const TensorFile weights(files.weights(), kWeightsFormat);
    return true;
  } catch (const InputError& error) {
    log::warn("{}; making it again from the run's state", error.what());
    return false;
  }
}

// Whether `file` is newer than `results`. It compares ctime, which unlike mtime moves when a file
// is renamed, unpacked or copied in. chmod moves ctime too, so read-only results compare by mtime.
bool changed_since(const Path& file, const Path& results) {
  const bool is_writable = access(results.c_str(), W_OK) == 0;
  const auto time_of = [&](const Path& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    const timespec time = is_writable ? status.st_ctim : status.st_mtim;
    return std::pair(time.tv_sec, time.tv_nsec);
  };
  return time_of(file) >= time_of(results);
}

bool is_for_evaluation(const NamedFile& input) {
  return is_under(input.argument, "evaluate") ||
         input.argument.find(".inference.") != std::string::npos;
}

bool is_training_corpus(const NamedFile& input) {
  return is_under(input.argument, "train") && !input.argument.ends_with(kOriginKey) &&
         input.argument.find(".dev_tasks.") == std::string::npos;
}

const std::string& portable_text_of(const Node& value) {
  return value.saved_text.empty() ? value.text : value.saved_text;
}

// Whether the run has already passed a changed limit of its current stage.
bool is_past(const Difference& limit, const TrainingStage& stage, int64_t step, double seconds) {
  const std::optional<double> before = parse_number<double>(limit.before);
  if (const auto after = parse_number<double>(limit.after); before && after && *after > *before) {
    return false;
  }
  const Limits now = stage.limits();
  if (limit.path.ends_with("run_for_minutes")) {
    return now.run_for_minutes && seconds > 60 * *now.run_for_minutes;
  }
  return (now.run_for_steps && step > *now.run_for_steps) ||
         (now.run_for_epochs && stage.place().epoch > *now.run_for_epochs);
}

}  // namespace

bool holds_run(const ModelFiles& files) {
  return exists(files.results()) || !StateStore(files.state()).empty();
}

bool predates_records(const ModelFiles& files) {
  if (!holds_run(files) || !is_regular_file(files.config)) return false;
  const std::optional<InputRecord> record = InputRecord::read(files.config);
  return !record || record->keeps_stored_defaults;
}

EarlierRun::EarlierRun(const CheckedExperiment& experiment, const Registry& registry,
                       bool overwrite)
    : experiment_(experiment), files_{experiment.args.globals().model_file.path} {
  if (overwrite) return;
  done_ = read_results(files_).has_value();
  has_state_ = !StateStore(files_.state()).empty();
  if (done_ || has_state_) {
    record_ = InputRecord::read(files_.config);
    compare_settings(registry);
  } else if (exists(files_.weights()) &&
             (experiment.args.train || !OutputNote::read(files_.config))) {
    // Training saves its state before any weights, so these are not from an unfinished run.
    throw InputError(
        "{} holds a model but no state to continue from. To replace it, use --overwrite",
        files_.data().string());
  } else if (is_model_file(files_.config)) {
    // The run ended before its first save.
    Diagnostics ignored;
    stored_ = read_saved_config(files_.config, {}, registry, ignored);
  }
}

void EarlierRun::compare_settings(const Registry& registry) {
  if (!exists(files_.config)) {
    throw InputError(
        "{} is missing, though its run's other files are there. Put it back, or start again with "
        "--overwrite",
        files_.config.string());
  }
  Diagnostics diagnostics;
  stored_ = read_saved_config(files_.config, {}, registry, diagnostics);
  const bool is_loaded = experiment_.config.find(kOriginKey) != nullptr;
  std::string refused;
  for (const Difference& difference : compare_configs(*stored_, experiment_.config, registry)) {
    if (difference.change == Change::limit) new_limits_.push_back(difference);
    // A loaded model's preprocessing tasks depend on its location, so only their files count.
    if (difference.change != Change::refused || (is_loaded && difference.path == "preproc.tasks")) {
      continue;
    }
    refused += fmt::format("  {}: was {}, is now {}\n", difference.path, difference.before,
                           difference.after);
  }
  if (refused.empty()) return;
  throw InputError(
      "{} comes from a run with other settings:\n{}Only limits, logging and `evaluate` may change. "
      "To start again, use --overwrite; to keep both, give this run another name or model_file",
      files_.config.string(), refused);
}

EarlierRun::Inputs EarlierRun::read_inputs() const {
  std::vector<NamedFile> inputs = experiment_.inputs;
  if (has_reload_command(experiment_.config)) {
    // Leave out the training files, which the reload command rewrites for each epoch.
    std::set<Path> reloaded;
    for (const NamedFile& input : inputs) {
      if (is_training_corpus(input)) reloaded.insert(input.path);
    }
    std::erase_if(inputs, [&](const NamedFile& input) { return reloaded.contains(input.path); });
  }
  return record_inputs(inputs, experiment_.outputs);
}

std::vector<const NamedFile*> EarlierRun::changed_files(const Inputs& inputs) const {
  std::vector<const NamedFile*> changed;
  for (const InputRecord::Entry& now : inputs) {
    const NamedFile& file =
        *std::ranges::find(experiment_.inputs, now.argument, &NamedFile::argument);
    const InputRecord::Entry* before = record_ ? record_->find(now.argument) : nullptr;
    const bool may_differ =
        !record_ && done_ && changed_since(content_file(file), files_.results());
    if (may_differ || (before != nullptr && before->checksum != now.checksum))
      changed.push_back(&file);
  }
  return changed;
}

bool EarlierRun::is_up_to_date() const {
  return done_ && new_limits_.empty() && changed_files(read_inputs()).empty() &&
         (!has_state_ || !experiment_.args.train || model_is_sound(files_));
}

bool EarlierRun::has_same_raw_files() const {
  std::vector<NamedFile> raw = experiment_.inputs;
  std::erase_if(raw, [](const NamedFile& input) { return !is_under(input.argument, "preproc"); });
  return (done_ || has_state_) && changed_files(record_inputs(raw, experiment_.outputs)).empty();
}

bool EarlierRun::left_no_notes() const {
  return !OutputNote::read(files_.config) || predates_records(files_);
}

std::vector<Path> EarlierRun::outputs() const {
  if (!stored_) return {};
  std::vector<Path> paths{files_.config};
  for (const NamedFile& output : experiment_.outputs) {
    const Node* before = stored_->find_path(output.argument);
    const Node* now = experiment_.config.find_path(output.argument);
    if (before == nullptr || portable_text_of(*before) != portable_text_of(*now) ||
        is_under(output.argument, "preproc")) {
      continue;
    }
    paths.insert(paths.end(), {output.path, with_suffix(output.path, ".jsonl"),
                               with_suffix(output.path, ".tb")});
  }
  return paths;
}

void EarlierRun::expect_no_effect_on_training(const NamedFile& changed) const {
  // Training and dev files are checked on resuming instead, by their text and not their bytes.
  const auto is_training_data = [&](const NamedFile& input) {
    return is_under(input.argument, "train") && !input.argument.ends_with(kOriginKey) &&
           input.path == changed.path;
  };
  if (!record_ || is_for_evaluation(changed) ||
      (has_state_ && std::ranges::any_of(experiment_.inputs, is_training_data))) {
    return;
  }
  throw InputError(
      "{} has changed since this run started. Put it back, or start again with --overwrite",
      changed.path.string());
}

Start EarlierRun::decide_start(const Inputs& inputs) const {
  if (!done_ && !has_state_) return Start::afresh;
  std::vector<const NamedFile*> changed = changed_files(inputs);
  // Ignore raw files: any change that matters shows in the preprocessed files.
  std::erase_if(changed,
                [](const NamedFile* input) { return is_under(input->argument, "preproc"); });
  const bool is_same = done_ && changed.empty() && new_limits_.empty();
  // An experiment that does not train loses nothing by starting afresh.
  if (!experiment_.args.train) return is_same ? Start::report : Start::afresh;
  for (const NamedFile* input : changed) expect_no_effect_on_training(*input);
  if (done_ && !changed.empty()) {
    log::info("{} is already finished, but {} may have changed; checking its scores",
              experiment_.args.name, changed[0]->path.string());
  }
  if (has_state_) return is_same && model_is_sound(files_) ? Start::report : Start::resume;
  if (is_same) return Start::report;
  const auto is_evaluate = [](const Difference& own) { return is_under(own.path, "evaluate"); };
  if (std::ranges::all_of(new_limits_, is_evaluate)) return Start::evaluate;
  throw InputError(
      "a limit has changed, but {} has no state to continue from. To go on from the model, load it "
      "with !LoadSerialized under another name; to start again, use --overwrite",
      files_.state().string());
}

void EarlierRun::expect_limits_ahead(TrainingRegimen& regimen, int64_t step, double seconds) const {
  const TrainingStage& stage = regimen.stage();
  const std::vector<TrainingTask*> tasks = regimen.tasks();
  const auto current = std::ranges::find_if(
      tasks, [&](const TrainingTask* task) { return stage.advances_with(*task); });
  for (const Difference& limit : new_limits_) {
    if (!is_under(limit.path, "train")) continue;
    bool is_behind = is_past(limit, stage, step, seconds);
    for (int ended = 0; ended < current - tasks.begin(); ++ended) {
      is_behind = is_behind || is_under(limit.path, fmt::format("train.tasks.{}", ended));
    }
    if (!is_behind) continue;
    throw InputError(
        "{} was {} and is now {}, but {} has already trained past that. Put it back; to start "
        "again, use --overwrite; to keep both, give this run another name or model_file",
        limit.path, limit.before, limit.after, experiment_.args.name);
  }
}

void EarlierRun::save_record(Inputs inputs, Start start) const {
  InputRecord record{std::move(inputs), checksum_of_file(files_.config)};
  if (start == Start::afresh) {
    Checksum run;
    for (const InputRecord::Entry& file : record.files) run.add(file.checksum);
    record.run = run.add(record.config).hex();
  } else if (record_) {
    record.run = record_->run;
    // Keep the entries of missing files: a finished run does not need its training data.
    for (const InputRecord::Entry& before : record_->files) {
      if (record.find(before.argument) == nullptr) record.files.push_back(before);
    }
  }
  record.keeps_stored_defaults =
      (done_ || has_state_) && (!record_ || record_->keeps_stored_defaults);
  record.save(files_.config);
}

void clear_earlier_run(const ModelFiles& files, const Path& log_file) {
  // The order matters: an interruption must leave either a resumable run or none.
  std::filesystem::remove(files.results());
  std::filesystem::remove(files.weights());
  StateStore(files.state()).clear();
  for (const Path& checkpoint : list_checkpoints(files.checkpoints())) {
    std::filesystem::remove(checkpoint);
  }
  for (const Path& path : {log_file, with_suffix(log_file, ".jsonl")}) {
    if (is_regular_file(path) && !is_stream(path)) std::filesystem::remove(path);
  }
}

}  // namespace xtrain
