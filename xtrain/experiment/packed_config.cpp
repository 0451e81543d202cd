#include "xtrain/experiment/packed_config.h"

#include <algorithm>
#include <map>
#include <set>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/arguments.h"
#include "xtrain/experiment/private_text.h"
#include "xtrain/experiment/task_choices.h"
#include "xtrain/models/model.h"

namespace xtrain {
namespace {

constexpr std::string_view kCommandLeftOut = "(left out of the pack)";

const std::string& saved_form_of(const Node& value) {
  return value.saved_text.empty() ? value.text : value.saved_text;
}

void set_saved_form(Node& value, std::string text) {
  if (text != saved_form_of(value)) value.become(Node::scalar(std::move(text), true));
}

std::string last_name_in(std::string_view path) {
  if (path.find("://") != std::string_view::npos) return "url";
  while (path.ends_with('/')) path.remove_suffix(1);
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.empty() || name == "{EXP_DIR}" ? "." : std::string(name);
}

void collect_parts(const Blueprint& component, std::set<std::string>& paths) {
  if (!paths.insert(component.path).second) return;
  for (const auto& [argument, part] : component.parts) collect_parts(*part, paths);
}

class ConfigCleaner {
 public:
  ConfigCleaner(Node& config, const Registry& registry) : config_(config), registry_(registry) {
    if (const Node* name = config.find("name")) name_ = last_name_in(saved_form_of(*name));
    for (const char* path : {"exp_global.placeholders", "random_search_report"}) {
      if (Node* values = config.find_path(path)) values->become(Node::map());
    }
    for (const char* path : {"preproc", "sweep"}) {
      if (Node* part = config.find(path)) part->become({});
    }
    config.walk("", [&](const Node& node, const std::string& /*path*/) {
      if (const Node* target = node.is_ref() ? node.find("path") : nullptr) {
        targets_.insert(target->text);
      }
    });
    for (const std::string& target : targets_) {
      if (config.find_path(target) != nullptr) continue;
      throw InputError("the config refers to {}, which a pack does not hold", target);
    }
    Diagnostics ignored;
    Loader loader(config, registry, ignored);
    for (const OfferedModel& model : offered_models(config)) {
      if (const auto loaded = loader.load(model.path, Model::kind))
        collect_parts(*loaded, predicting_);
    }
  }

  void run() { clean(config_, "", {}); }

 private:
  // The argument that a value belongs to.
  struct Place {
    const ArgInfo* arg = nullptr;
    bool affects_prediction = false;
  };

  void clean(Node& node, const std::string& path, const Place& place) {
    if (node.is_ref()) return;
    if (node.is_scalar()) return clean_value(node, path, place);
    const ComponentType* type = registry_.find(node.tag);
    if (type == nullptr && !node.tag.empty()) {
      throw InputError(
          "{} is a !{}, which is unknown, so its paths and commands cannot be taken out. Give its "
          "library with --plugin",
          path, node.tag);
    }
    if (type != nullptr || place.arg == nullptr || place.arg->type.kind != Kind::mapping) {
      std::erase_if(node.children, [&](const Node& value) { return is_remark(value, path); });
    }
    for (size_t i = 0; i < node.children.size(); ++i) {
      Node& value = node.children[i];
      Place inner = place;
      if (type != nullptr) {
        inner.arg = type->find_arg(value.key);
        inner.affects_prediction =
            inner.arg != nullptr && !inner.arg->rules.for_new_model &&
            ((predicting_.contains(path) && !is_reporter(path)) || value.key == "src_tag");
      }
      clean(value, join_path(path, node.is_list() ? std::to_string(i) : value.key), inner);
    }
  }

  // A key with an underscore is no argument, but it may hold a component that others refer to.
  bool is_remark(const Node& value, const std::string& parent) const {
    const std::string path = join_path(parent, value.key);
    return value.key.starts_with('_') && value.key != kOriginKey &&
           std::ranges::none_of(targets_,
                                [&](const std::string& target) { return is_under(target, path); });
  }

  // Prediction leaves the reporters out.
  static bool is_reporter(const std::string& path) {
    return path.find(".reporter.") != std::string::npos || path.ends_with(".reporter");
  }

  void clean_value(Node& value, const std::string& path, const Place& place) {
    const std::string text = saved_form_of(value);
    const ArgInfo* arg = place.arg;
    if (value.key == kOriginKey) {
      // The path after the file's name stays, since it decides the component's roles.
      const size_t joint = std::min(text.rfind('#'), text.size());
      set_saved_form(value, input_name(text.substr(0, joint)) + text.substr(joint));
    } else if (arg != nullptr && arg->rules.is_command) {
      set_saved_form(value, std::string(kCommandLeftOut));
    } else if (arg != nullptr && arg->type.is_output) {
      set_saved_form(value,
                     is_under(path, "exp_global") ? arg->default_value.text : output_name(text));
      value.quoted = true;
    } else if (arg != nullptr && arg->type.kind == Kind::file) {
      set_saved_form(value, input_name(text));
      if (!place.affects_prediction) return;
      log::warn("the pack does not hold {}, which the model reads; give it with --set {}=FILE",
                value.text, path);
    } else if (place.affects_prediction) {
      if (value.key.empty() || without_places(text) == text) return;
      log::warn("the pack keeps {}: {}, since predictions depend on it", path, text);
    } else if (arg != nullptr && arg->rules.for_new_model) {
      // This may be a folder, or a name on the hub such as "google/mt5-small".
      const bool is_folder = std::ranges::count(text, '/') > 1 || without_places(text) != text ||
                             text.starts_with('{');
      if (is_folder) set_saved_form(value, last_name_in(text));
    } else {
      set_saved_form(value, without_places(text));
    }
  }

  std::string input_name(const std::string& path) {
    return unique_name(path, replace_all(last_name_in(path), "{EXP}", name_));
  }

  // With {EXP} in it, so that a run which is made from the pack has files of its own.
  std::string output_name(const std::string& path) {
    if (path == "/dev/null" || path == "/dev/stdout" || path == "/dev/stderr") return path;
    std::string name = last_name_in(path);
    if (name.starts_with(name_ + ".")) name.erase(0, name_.size() + 1);
    if (name.find("{EXP}") == std::string::npos) name.insert(0, "{EXP}.");
    return "{EXP_DIR}/outputs/" + unique_name(path, name);
  }

  // Files of one name in different folders stay different files.
  std::string unique_name(const std::string& path, const std::string& wanted) {
    const auto [entry, is_new] = names_.try_emplace(Path(path).lexically_normal(), wanted);
    for (int number = 2; is_new && !taken_.insert(entry->second).second; ++number) {
      entry->second = fmt::format("{}-{}", number, wanted);
    }
    return entry->second;
  }

  using Kind = ValueType::Kind;

  Node& config_;
  const Registry& registry_;
  std::string name_;
  std::set<std::string> targets_;     // Of references.
  std::set<std::string> predicting_;  // The paths of the components that prediction builds.
  std::map<Path, std::string> names_;
  std::set<std::string> taken_;
};

}  // namespace

std::vector<OfferedModel> offered_models(const Node& config) {
  std::vector<OfferedModel> models;
  const auto offer = [&](const std::string& path, std::string task) {
    const Node* model = config.find_path(path);
    if (model == nullptr || model->is_null()) return;
    const Node* target = model->is_ref() ? model->find("path") : nullptr;
    const std::string& place = target != nullptr ? target->text : path;
    if (std::ranges::count(models, place, &OfferedModel::path) > 0) return;
    models.push_back({place, std::move(task)});
  };
  offer("model", "");
  if (models.empty()) offer("train.model", "");
  const Node* tasks = config.find_path("train.tasks");
  if (tasks == nullptr) return models;
  const std::vector<std::string> choices = task_choices(*tasks);
  for (size_t i = 0; i < choices.size(); ++i)
    offer(fmt::format("train.tasks.{}.model", i), choices[i]);
  return models;
}

Node config_for_pack(Node config, const Registry& registry) {
  ConfigCleaner(config, registry).run();
  return config;
}

}  // namespace xtrain
