#include "xtrain/reports/run_page/run_set.h"

#include <algorithm>
#include <map>
#include <set>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/pack.h"
#include "xtrain/reports/run_page/locator.h"

namespace xtrain {
namespace {

bool is_model_file(const Path& path) {
  std::error_code unknown;
  return begins_as_pack(path) ||
         (is_stored_file(path) && is_directory(with_suffix(path, ".data"), unknown));
}

std::vector<StoredRun> runs_at(const Path& path) {
  if (is_model_file(path) || is_pack(path)) return {read_stored_run(normal_form(path))};
  std::set<Path> models;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           path, std::filesystem::directory_options::skip_permission_denied, unreadable)) {
    if (is_model_file(entry.path())) models.insert(normal_form(entry.path()));
  }
  std::vector<StoredRun> runs;
  for (const Path& model : models) {
    try {
      runs.push_back(read_stored_run(model));
    } catch (const InputError& error) {
      log::warn("leaving out {}: {}", model.string(), error.what());
    }
  }
  if (!runs.empty()) return runs;
  throw InputError(
      "found no model at {}. A model is the file that model_file names, with its .data folder",
      path.string());
}

void tell_namesakes_apart(std::vector<StoredRun>& runs) {
  std::map<std::string, std::vector<StoredRun*>> by_name;
  for (StoredRun& run : runs) by_name[run.name].push_back(&run);
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() == 1) continue;
    Path common = namesakes[0]->model_file.parent_path();
    for (const StoredRun* run : namesakes) {
      while (*run->model_file.lexically_relative(common).begin() == "..")
        common = common.parent_path();
    }
    for (StoredRun* run : namesakes) run->label = run->model_file.lexically_relative(common);
  }
}

bool can_be_ranked(const std::vector<StoredRun>& runs) {
  std::set<std::string> metrics;
  for (const StoredRun& run : runs) metrics.insert(run.history.dev_metric);
  metrics.erase("");
  const auto has_score = [](const StoredRun& run) { return run.dev_score().has_value(); };
  return runs.size() > 1 && metrics.size() <= 1 && std::ranges::any_of(runs, has_score);
}

}  // namespace

RunSet read_run_set(std::span<const Path> paths) {
  RunSet set;
  std::set<Path> seen;
  for (const Path& path : paths) {
    for (StoredRun& run : runs_at(path)) {
      if (seen.insert(weakly_canonical(run.model_file)).second) set.runs.push_back(std::move(run));
    }
  }
  tell_namesakes_apart(set.runs);
  set.ranked = can_be_ranked(set.runs);
  if (set.ranked) std::ranges::stable_sort(set.runs, std::greater(), &StoredRun::dev_score);
  return set;
}

}  // namespace xtrain
