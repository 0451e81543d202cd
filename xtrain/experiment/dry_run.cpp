#include "xtrain/experiment/dry_run.h"

#include <algorithm>

#include "xtrain/config/arguments.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/experiment/file_checks.h"

namespace xtrain {

Path DryRun::place_of(const Path& path) const {
  for (Path part = normal_form(path); part.has_relative_path(); part = part.parent_path()) {
    if (moved_.contains(part)) return mirrored_path(scratch_, path);
  }
  return path;
}

void DryRun::redirect_task(Node& config, const std::string& path, const NamedFiles& files) {
  Diagnostics diagnostics;
  const Child<PreprocTask> child(
      Loader(config, registry_, diagnostics).load(path, PreprocTask::kind));
  if (diagnostics.error_count() > 0) return;
  const std::shared_ptr<PreprocTask> task = Context().build(child);
  for (const NamedFile& output : files.outputs) {
    if (!is_under(output.argument, path)) continue;
    const std::vector<Path> made = task->files_of(output.path);
    const auto is_there = [](const Path& file) { return exists(file_behind(file)); };
    if (task->keeps_its_own_notes() && std::ranges::all_of(made, is_there)) continue;
    for (const Path& file : made) moved_.insert(normal_form(file));
    Node& value = *config.find_path(output.argument);
    value.text = mirrored_path(scratch_, value.text);
    if (!task->keeps_its_own_notes()) continue;
    // A download also names its outputs in other arguments, so redirect those too.
    config.find_path(path)->walk("", [&](Node& other, const std::string& /*path*/) {
      if (other.is_scalar() && !other.text.empty()) other.text = place_of(other.text);
    });
  }
}

void DryRun::redirect(Node& config) {
  const NamedFiles files = files_named_in(config, Experiment::kind, registry_);
  if (Node* overwrite = config.find_path("preproc.overwrite")) overwrite->text = "false";
  if (const Node* tasks = config.find_path("preproc.tasks")) {
    for (const std::string& number : tasks->child_names()) {
      redirect_task(config, "preproc.tasks." + number, files);
    }
  }
  for (const NamedFile& output : files.outputs) {
    if (is_under(output.argument, "preproc") || is_stream(output.path)) continue;
    if (is_only_scored(config, output) && place_of(output.path) == output.path) continue;
    moved_.insert({normal_form(output.path), with_suffix(normal_form(output.path), ".data")});
    Node& value = *config.find_path(output.argument);
    value.text = mirrored_path(scratch_, value.text);
  }
  for (const NamedFile& input : files.inputs) {
    // Replace only the prefix: a loaded component's origin has "#path" after the file's name.
    config.find_path(input.argument)
        ->text.replace(0, input.path.string().size(), place_of(input.path).string());
  }
}

}  // namespace xtrain
