#include "xtrain/experiment/loaded_models.h"

#include <algorithm>

#include "xtrain/base/pack.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/arguments.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/experiment/model_files.h"
#include "xtrain/experiment/unsupported.h"
#include "xtrain/nn/model_weights.h"
#include "xtrain/reports/reporter.h"
#include "xtrain/store/run_files.h"

namespace xtrain {
namespace {

// Refuses a slash in a component's config path, since that path names files in the .data folder.
void refuse_paths_as_keys(Node& config, const Path& model_file) {
  config.walk("", [&](const Node& node, const std::string& path) {
    if (node.tag.empty() || path.find('/') == std::string::npos) return;
    throw InputError("{}:{}: a component stands under a key with a slash; xtrain did not save this",
                     model_file.string(), node.mark.line);
  });
}

std::string with_built_ins(std::string_view text, const Path& folder, std::string_view name) {
  return replace_all(replace_all(text, "{EXP_DIR}", folder.string()), "{EXP}", name);
}

std::string text_at(const Node& config, std::string_view path) {
  const Node* value = config.find_path(path);
  return value != nullptr ? value->text : "";
}

bool has_users_value(const Node& node) {
  return (node.mark.source && !node.mark.is_in_saved_model() && !node.defaulted) ||
         std::ranges::any_of(node.children, has_users_value);
}

std::string refusal_of(const NamedFile& file, std::string_view action) {
  return fmt::format("a loaded model may not {} {}, which is outside its folder ({})", action,
                     file.path.string(), file.argument);
}

}  // namespace

Node parse_saved_model(const Path& model_file, std::string text, Diagnostics& diagnostics) {
  Node config =
      parse_yaml({model_file.string(), std::move(text), Source::Kind::saved_model}, diagnostics);
  refuse_xnmt_model(config);
  if (config.tag != "Experiment") {
    throw InputError("{} is not a saved model: it holds no !Experiment", model_file.string());
  }
  refuse_paths_as_keys(config, model_file);
  return config;
}

void expect_no_stray_links(const Path& model_file) {
  if (is_pack(model_file)) return;
  const ModelFiles files{model_file};
  std::vector<Path> others = files_in(files.data());
  std::erase_if(others, [&](const Path& path) {
    const bool is_not_kept = path == files.weights() || path == files.results() ||
                             path == InputRecord::path_for(model_file);
    return is_regular_file(symlink_status(path)) || is_directory(path) ||
           (is_not_kept && is_regular_file(path));
  });
  if (others.empty()) return;
  // Tools that version large files replace each by a link. The checksum of a kept file shows that
  // such a link leads to the right one.
  const TensorFile weights(files.weights(), kWeightsFormat);
  const std::vector<std::string> kept = kept_file_names(weights);
  for (const Path& path : others) {
    if (is_regular_file(path) && std::ranges::count(kept, path.filename().string()) > 0) continue;
    throw InputError("{} is no file of the model: it leads out of its folder", path.string());
  }
  verify_kept_files(weights, files.data());
}

void drop_reporters(Node& config, const Registry& registry) {
  for_each_argument(config, registry, [](Node& /*owner*/, const ArgInfo& arg, Node& value) {
    if (arg.type.interface == Reporter::kind && arg.type.is_list) value.become(Node::list());
  });
}

void confine_for_prediction(const Path& model_file, const Node& config, const NamedFiles& files,
                            const Registry& registry, Diagnostics& diagnostics) {
  const ModelReach reach(model_file);
  const auto refuse = [&](const NamedFile& file, std::string_view action) {
    diagnostics.error(file.mark, refusal_of(file, action), "to allow it, state it with --set");
  };
  for (const NamedFile& input : files.inputs) {
    const ArgInfo* arg = argument_at(config, input.argument, registry).arg;
    const bool is_read = arg != nullptr && !arg->rules.for_new_model;
    if (is_read && input.mark.is_in_saved_model() && !reach.may_read(input.path)) {
      refuse(input, "read");
    }
  }
  for (const NamedFile& output : files.outputs) {
    if (output.mark.is_in_saved_model()) refuse(output, "write");
  }
}

Node LoadedModels::read(const Path& model_file, const std::optional<std::string>& text) {
  Node saved =
      parse_saved_model(model_file, text ? *text : read_model_file(model_file), diagnostics_);
  remove_sugar(saved, diagnostics_);
  give_refs_paths(saved, registry_, diagnostics_);
  const auto [entry, is_new] = parents_.try_emplace(model_file.string());
  entry->second.saved = saved;
  if (text || !is_new) return saved;

  expect_no_stray_links(model_file);
  entry->second.is_in_place =
      entry->second.reach.emplace(model_file)
          .open_run_folder(
              with_built_ins(text_at(saved, "exp_global.model_file"), ".", text_at(saved, "name")),
              folder_);
  return saved;
}

const Node* LoadedModels::saved_form(const Node& component) const {
  const Node* origin = component.find(kOriginKey);
  if (origin == nullptr || !component.mark.is_in_saved_model()) return nullptr;
  return parents_.at(component.mark.source->name)
      .saved.find_path(origin->text.substr(origin->text.rfind('#') + 1));
}

// Does the work of confine() for one experiment.
class LoadedModels::Confinement {
 public:
  Confinement(const LoadedModels& models, Node& config, const std::string& name)
      : models_(models), config_(config), name_(name) {
    const Node* placeholders = config.find_path("exp_global.placeholders");
    if (placeholders == nullptr) return;
    for (const Node& value : placeholders->children) {
      if (!value.mark.is_in_saved_model() && !value.text.empty()) {
        users_folders_.emplace_back(value.text);
      }
    }
  }

  void run() {
    for_each_argument(config_, models_.registry_, [&](Node&, const ArgInfo& arg, Node& value) {
      if (!arg.rules.is_command || value.is_null() || !value.mark.is_in_saved_model()) return;
      models_.diagnostics_.error(value.mark, "a loaded model runs no command",
                                 "to run it, state it under 'overwrite'");
    });
    files_ = files_named_in(config_, Experiment::kind, models_.registry_);
    confine_preprocessing();
    for (const NamedFile& input : files_.inputs) {
      if (!may_read(input)) refuse(input, "read");
    }
    for (const NamedFile& output : files_.outputs) {
      if (!is_under(output.argument, "preproc")) {
        if (!may_write(output)) move_output(output);
      } else if (!may_preprocess(output)) {
        refuse(output, "write");
      }
    }
  }

 private:
  const Parent& parent_of(const NamedFile& file) const {
    return models_.parents_.at(file.mark.source->name);
  }

  // Whether the user wrote the path, or the placeholder that it starts with.
  bool is_users(const NamedFile& file) const {
    return !file.mark.is_in_saved_model() ||
           std::ranges::any_of(users_folders_,
                               [&](const Path& own) { return lies_openly_in(file.path, own); });
  }

  bool may_read(const NamedFile& input) const {
    if (is_users(input) || input.argument.ends_with(kOriginKey)) return true;
    const auto makes_it = [&](const NamedFile& output) {
      return is_under(output.argument, "preproc") && !exists(input.path) &&
             is_within(normal_form(input.path), normal_form(output.path));
    };
    const std::optional<ModelReach>& reach = parent_of(input).reach;
    return !reach || reach->may_read(input.path) || std::ranges::any_of(files_.outputs, makes_it);
  }

  // A loaded model may write only to paths with {EXP} in them, so that it replaces no other run's
  // files.
  bool may_write(const NamedFile& output) const {
    if (is_users(output)) return true;
    const Node* value = config_.find_path(output.argument);
    const std::string form = Path(value != nullptr ? value->saved_text : "").lexically_normal();
    if (name_.empty() || form.find("{EXP}") == std::string::npos) return false;
    const std::optional<ModelReach>& reach = parent_of(output).reach;
    return !reach || reach->is_open(output.path) || value->saved_text == default_for(output) ||
           lies_openly_in(output.path, normal_form(output.mark.source->name).parent_path());
  }

  // Preprocessing may also remake an existing file of the loaded model's run.
  bool may_preprocess(const NamedFile& output) const {
    if (may_write(output)) return true;
    const std::optional<ModelReach>& reach = parent_of(output).reach;
    return !reach || (reach->is_open(output.path) && exists(output.path));
  }

  std::string default_for(const NamedFile& output) const {
    const ArgInfo* arg = argument_at(config_, output.argument, models_.registry_).arg;
    return arg != nullptr ? arg->default_value.text : "";
  }

  void move_output(const NamedFile& output) const {
    Node* value = config_.find_path(output.argument);
    const Node* model_file = config_.find_path("exp_global.model_file");
    if (value == nullptr || model_file == nullptr) return refuse(output, "write");
    if (const std::string usual = default_for(output); usual.find("{EXP}") != std::string::npos) {
      value->saved_text = usual;
      value->text = with_built_ins(usual, models_.folder_, name_);
    } else {
      const std::string file = output.path.filename();
      const std::string ending =
          file.starts_with(name_ + ".") ? file.substr(name_.size()) : "." + file;
      const auto beside = [](const Path& other, const std::string& name) {
        return (other.parent_path() / name).string();
      };
      const std::string& saved = model_file->saved_text;
      value->saved_text = beside(saved.empty() ? model_file->text : saved, "{EXP}" + ending);
      value->text = beside(model_file->text, name_ + ending);
    }
    models_.diagnostics_.warn(output.mark,
                              fmt::format("{} is the loaded model's; {} writes {}",
                                          output.path.string(), name_, value->text),
                              "to choose another place, state it under 'overwrite'");
  }

  // Keeps a loaded preprocessing task that the user has not changed only if it turns files that the
  // model may read into files that it may write. So a saved model cannot download anything.
  void confine_preprocessing() {
    Node* preproc = config_.find("preproc");
    Node* tasks = preproc != nullptr ? preproc->find("tasks") : nullptr;
    if (tasks == nullptr) return;
    preproc->walk("", [](Node& value, const std::string& /*path*/) {
      if (value.key == "overwrite" && value.mark.is_in_saved_model()) value.text = "false";
    });
    std::vector<bool> stays;
    for (size_t i = 0; i < tasks->children.size(); ++i) {
      stays.push_back(keeps_task(tasks->children[i], fmt::format("preproc.tasks.{}", i)));
    }
    if (std::ranges::count(stays, false) == 0) return;
    remove_tasks(*tasks, stays);
    files_ = files_named_in(config_, Experiment::kind, models_.registry_);
  }

  bool keeps_task(const Node& task, const std::string& path) const {
    if (has_users_value(task)) return true;
    bool reads = false;
    bool is_safe = true;
    for (const NamedFile& input : files_.inputs) {
      if (!is_under(input.argument, path) || input.argument.ends_with(kOriginKey)) continue;
      // Keep a task that reads the user's file, or the run would silently use the old data.
      if (is_users(input)) return true;
      reads = true;
      is_safe = is_safe && parent_of(input).is_in_place && may_read(input);
    }
    for (const NamedFile& output : files_.outputs) {
      if (is_under(output.argument, path)) is_safe = is_safe && may_preprocess(output);
    }
    return reads && is_safe;
  }

  void remove_tasks(Node& tasks, const std::vector<bool>& stays) const {
    std::vector<Node> kept;
    std::map<std::string, std::string> new_paths;
    for (size_t i = 0; i < stays.size(); ++i) {
      new_paths[fmt::format("preproc.tasks.{}", i)] =
          stays[i] ? fmt::format("preproc.tasks.{}", kept.size()) : "preproc.dropped_task";
      if (stays[i]) kept.push_back(std::move(tasks.children[i]));
    }
    tasks.children = std::move(kept);
    config_.walk("", [&](Node& node, const std::string& /*path*/) {
      if (!node.is_ref()) return;
      std::string& target = node.find("path")->text;
      const auto moved = std::ranges::find_if(
          new_paths, [&](const auto& paths) { return is_under(target, paths.first); });
      if (moved != new_paths.end()) target.replace(0, moved->first.size(), moved->second);
    });
  }

  void refuse(const NamedFile& file, std::string_view action) const {
    models_.diagnostics_.error(file.mark, refusal_of(file, action),
                               "to allow it, state it under 'overwrite'");
  }

  const LoadedModels& models_;
  Node& config_;
  const std::string& name_;
  std::vector<Path> users_folders_;
  NamedFiles files_;
};

void LoadedModels::confine(Node& config, const std::string& name) const {
  if (!parents_.empty()) Confinement(*this, config, name).run();
}

}  // namespace xtrain
