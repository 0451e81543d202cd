#include "xtrain/experiment/file_checks.h"

#include <unistd.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"

namespace xtrain {
namespace {

bool has_reload_command(const Node& node) {
  return (node.key == "reload_command" && !node.is_null()) ||
         std::ranges::any_of(node.children, has_reload_command);
}

// A hyp_file without inference is read, not written.
bool is_only_scored(const Node& experiment, const NamedFile& output) {
  const Node* decodes = experiment.find_path(output.argument.substr(0, output.argument.rfind('.')) +
                                             ".perform_inference");
  Diagnostics ignored;
  return decodes != nullptr && !Loader(experiment, Registry(), ignored).read_boolean(*decodes);
}

std::string suggest_neighbour(const Path& missing) {
  std::vector<std::string> names;
  for (const Path& path : files_in(missing.has_parent_path() ? missing.parent_path() : ".")) {
    names.push_back(path.filename());
  }
  std::string suggestion = suggest(missing.filename().string(), names);
  if (!suggestion.empty() || missing.is_absolute()) return suggestion;
  return "paths start from the working directory; {EXP_DIR} is this file's folder";
}

}  // namespace

void FileChecker::check(const Node& experiment, const NamedFiles& files, bool needs_inputs) {
  for (const NamedFile& output : files.outputs) {
    if (output.argument.starts_with("preproc.")) {
      made_.push_back(normal_form(output.path));
    } else if (!is_only_scored(experiment, output)) {
      check_own_file(output, files);
    }
  }
  const bool reloads = has_reload_command(experiment);
  for (const NamedFile& input : files.inputs) {
    const bool read_after_reload = reloads && (input.argument.starts_with("train.") ||
                                               input.argument.starts_with("evaluate."));
    if (needs_inputs && !read_after_reload && !will_be_made(input.path)) check_input(input);
  }
  for (const NamedFile& output : files.outputs) {
    made_.push_back(normal_form(output.path));
    if (output.argument == "exp_global.model_file") {
      made_.push_back(with_suffix(made_.back(), ".data"));
    }
  }
}

void FileChecker::check_input(const NamedFile& input) const {
  if (input.path.string().find('{') != std::string::npos && diagnostics_.error_count() > 0) {
    return;  // Most likely a misspelt placeholder, which has been reported.
  }
  if (access(or_gzipped(input.path).c_str(), R_OK) != 0) {
    const std::string cause = system_error_text();
    diagnostics_.error(input.mark, fmt::format("cannot read {}: {}", input.path.string(), cause),
                       suggest_neighbour(input.path));
  } else if (is_directory(input.path)) {
    diagnostics_.error(input.mark, fmt::format("{} is a folder, not a file", input.path.string()));
  }
}

void FileChecker::check_own_file(const NamedFile& output, const NamedFiles& files) {
  const Path path = normal_form(output.path);
  const bool is_config = output.mark.source && path == normal_form(output.mark.source->name);
  if (is_config || std::ranges::any_of(files.inputs, [&](const NamedFile& input) {
        return normal_form(input.path) == path || normal_form(or_gzipped(input.path)) == path;
      })) {
    diagnostics_.error(output.mark, fmt::format("{} would overwrite {}, which the experiment reads",
                                                output.argument, output.path.string()));
  }
  if (!output.argument.starts_with("exp_global.")) return;
  if (std::ranges::find(models_and_logs_, path) != models_and_logs_.end()) {
    diagnostics_.error(output.mark, fmt::format("{} is written twice", output.path.string()),
                       "put {EXP} in its name");
  }
  models_and_logs_.push_back(path);
}

bool FileChecker::will_be_made(const Path& path) const {
  const Path input = normal_form(path);
  return std::ranges::any_of(made_, [&](const Path& made) {
    return std::ranges::mismatch(made, input).in1 == made.end();
  });
}

}  // namespace xtrain
