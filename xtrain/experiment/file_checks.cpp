#include "xtrain/experiment/file_checks.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "xtrain/base/strings.h"
#include "xtrain/config/arguments.h"
#include "xtrain/config/input_record.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

std::string suggest_neighbour(const Path& missing) {
  std::vector<std::string> names;
  for (const Path& path : files_in(missing.has_parent_path() ? missing.parent_path() : ".")) {
    names.push_back(path.filename());
  }
  std::string suggestion = suggest(missing.filename().string(), names);
  if (!suggestion.empty() || missing.is_absolute()) return suggestion;
  return "paths start from the working directory; {EXP_DIR} is this file's folder";
}

// Whether two tasks may write the same output. A final evaluation may replace a dev task's output,
// and two tasks that make a file from the same arguments write the same content.
bool may_share(const ArgumentPlace& first, const ArgumentPlace& second) {
  const ArgRules& rules = first.arg->rules;
  if (rules.name != second.arg->rules.name) return false;
  if (rules.made_from.empty() && rules.shared_by.empty()) return false;
  if (is_under(first.owner_path, "train") && is_under(second.owner_path, "evaluate")) return true;
  return !rules.made_from.empty() &&
         std::ranges::all_of(split(rules.made_from, ' '), [&](std::string_view name) {
           const Node* one = first.owner->find(name);
           const Node* other = second.owner->find(name);
           return one != nullptr && other != nullptr &&
                  write_flow_yaml(*one) == write_flow_yaml(*other);
         });
}

// In a shared folder, such as that of reporters, each component has a place of its own.
Path written_place(const NamedFile& output, const ArgumentPlace& place) {
  if (place.arg->rules.shared_by.empty()) return real_path(output.path);
  const Node* name = place.owner->find(place.arg->rules.shared_by);
  return real_path(output.path) / (place.owner->tag + (name != nullptr ? name->text : ""));
}

bool has_part_in(const std::set<Path>& paths, const Path& path) {
  for (Path part = path; part.has_relative_path(); part = part.parent_path()) {
    if (paths.contains(part)) return true;
  }
  return false;
}

}  // namespace

bool has_reload_command(const Node& experiment) {
  return (experiment.key == "reload_command" && !experiment.is_null()) ||
         std::ranges::any_of(experiment.children, has_reload_command);
}

bool is_only_scored(const Node& experiment, const NamedFile& output) {
  const Node* decodes = experiment.find_path(output.argument.substr(0, output.argument.rfind('.')) +
                                             ".perform_inference");
  return decodes != nullptr && !is_true(decodes);
}

NamedFiles with_scored_files_as_inputs(const Node& experiment, NamedFiles files) {
  const auto scored = std::ranges::stable_partition(
      files.outputs, [&](const NamedFile& output) { return !is_only_scored(experiment, output); });
  for (const NamedFile& file : scored) {
    const auto writes_it = [&](const NamedFile& output) {
      return normal_form(output.path) == normal_form(file.path);
    };
    if (std::none_of(files.outputs.begin(), scored.begin(), writes_it))
      files.inputs.push_back(file);
  }
  files.outputs.erase(scored.begin(), scored.end());
  return files;
}

void FileChecker::check(const Node& experiment, const NamedFiles& files, bool needs_inputs) {
  check_preprocessing(files);
  const bool reloads = has_reload_command(experiment);
  for (const NamedFile& input : files.inputs) {
    if (will_be_made(input.path)) continue;
    given_.insert({real_path(input.path), real_path(file_behind(input.path))});
    const bool read_after_reload =
        reloads && (is_under(input.argument, "train") || is_under(input.argument, "evaluate"));
    if (needs_inputs && !read_after_reload) check_input(input);
  }
  check_outputs(experiment, files);
}

void FileChecker::check_preprocessing(const NamedFiles& files) {
  // The index of the preprocessing task that names a file: 2 for "preproc.tasks.2.in_files.0".
  const auto task_of = [](const NamedFile& file) {
    const std::vector<std::string_view> names = split(file.argument, '.');
    return names[0] == "preproc" && names.size() > 2 ? parse_number<int>(names[2]) : std::nullopt;
  };
  for (const NamedFile& output : files.outputs) {
    if (!task_of(output)) continue;
    const Path path = real_path(output.path);
    const auto is_read_before = [&](const NamedFile& input) {
      return task_of(input) && task_of(input) < task_of(output) && !input.is_folder &&
             real_path(input.path) == path;
    };
    const bool is_config = output.mark.source && path == real_path(output.mark.source->name);
    if (is_config || (!made_.contains(path) && std::ranges::any_of(files.inputs, is_read_before))) {
      refuse_overwriting(output);
    } else if (has_part_in(of_runs_, path)) {
      diagnostics_.error(output.mark, fmt::format("{} is written twice", output.path.string()));
    }
    made_.insert(path);
  }
}

void FileChecker::check_outputs(const Node& experiment, const NamedFiles& files) {
  std::set<Path> inputs;
  for (const NamedFile& input : files.inputs) {
    inputs.insert({real_path(input.path), real_path(file_behind(input.path))});
  }
  std::map<Path, ArgumentPlace> own;
  std::set<Path> own_parts;  // The files that belong to the model and the log.
  for (const NamedFile& output : files.outputs) {
    const ArgumentPlace place = argument_at(experiment, output.argument, registry_);
    if (is_under(output.argument, "preproc") || place.arg == nullptr || is_stream(output.path))
      continue;
    const Path path = written_place(output, place);
    const auto [earlier, is_first] = own.try_emplace(path, place);
    if (inputs.contains(path) || given_.contains(path) ||
        (output.mark.source && path == real_path(output.mark.source->name))) {
      refuse_overwriting(output);
    } else if (has_part_in(of_runs_, path) || made_.contains(path)) {
      diagnostics_.error(output.mark, fmt::format("{} is written twice", output.path.string()),
                         "put {EXP} in its name");
    } else if (has_part_in(own_parts, path) || (!is_first && !may_share(earlier->second, place))) {
      diagnostics_.error(
          output.mark, fmt::format("{} is written twice", output.path.string()),
          fmt::format("give {} a {} of its own", place.owner_path, place.arg->rules.name));
    }
    earlier->second = place;
    check_models_reporter(experiment, output);
    if (place.owner_path != "exp_global") continue;
    for (const char* ending : {".state", ".checkpoints", ".jsonl", ".tb"}) {
      own_parts.insert(with_suffix(path, ending));
    }
    own_parts.insert({with_suffix(path, ".data") / "weights.safetensors",
                      with_suffix(path, ".data") / "results.json", InputRecord::path_for(path)});
    made_.insert(with_suffix(path, ".data"));
  }
  for (const auto& [path, place] : own) {
    of_runs_.insert(path);
    made_.insert(place.arg->rules.shared_by.empty() ? path : path.parent_path());
  }
  of_runs_.merge(own_parts);
}

// A model's own reporter writes for each eval task that has no inference of its own.
void FileChecker::check_models_reporter(const Node& experiment, const NamedFile& output) const {
  const Node* tasks = experiment.find("evaluate");
  if (!is_under(output.argument, "model.inference.reporter") || tasks == nullptr) return;
  const auto reports_there = [&](const Node& task) {
    const Node* inference = task.find("inference");
    const Node* decodes = task.find("perform_inference");
    return inference != nullptr && inference->is_null() &&
           (decodes == nullptr || is_true(decodes)) &&
           follow_ref(experiment, task.find("model")) == experiment.find("model");
  };
  if (std::ranges::count_if(tasks->children, reports_there) < 2) return;
  diagnostics_.error(output.mark,
                     fmt::format("each eval task's report in {} would replace the one before",
                                 output.path.string()),
                     "give each task an inference with a reporter and a report_path of its own");
}

void FileChecker::refuse_overwriting(const NamedFile& output) const {
  diagnostics_.error(output.mark, fmt::format("{} would overwrite {}, which the experiment reads",
                                              output.argument, output.path.string()));
}

void FileChecker::check_input(const NamedFile& input) const {
  if (input.path.string().find('{') != std::string::npos && diagnostics_.error_count() > 0) {
    return;  // Most likely a misspelt placeholder, which has been reported.
  }
  if (access(file_behind(input.path).c_str(), R_OK) != 0) {
    const std::string cause = system_error_text();
    diagnostics_.error(input.mark, fmt::format("cannot read {}: {}", input.path.string(), cause),
                       suggest_neighbour(input.path));
  } else if (is_directory(input.path) != input.is_folder) {
    diagnostics_.error(
        input.mark, fmt::format("{} is {}", input.path.string(),
                                input.is_folder ? "a file, not a folder" : "a folder, not a file"));
  }
}

bool FileChecker::will_be_made(const Path& path) const {
  return has_part_in(made_, real_path(path));
}

}  // namespace xtrain
