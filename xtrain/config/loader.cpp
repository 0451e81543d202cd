#include "xtrain/config/loader.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"

namespace xtrain {
namespace {

constexpr size_t kLongestChainOfComponents = 500;

std::string with_article(std::string_view noun) {
  const bool vowel = std::string_view("aeiou").find(noun.front()) != std::string_view::npos;
  return fmt::format("{} {}", vowel ? "an" : "a", noun);
}

std::string suggest_or_list(std::string_view word, const std::vector<std::string>& candidates) {
  std::string suggestion = suggest(word, candidates);
  if (!suggestion.empty() || candidates.empty()) return suggestion;
  return fmt::format("choose from {}", fmt::join(candidates, ", "));
}

}  // namespace

void Problems::error(std::string_view argument, std::string message) {
  diagnostics_.error(mark_of(argument), std::move(message));
}

void Problems::warn(std::string_view argument, std::string message) {
  diagnostics_.warn(mark_of(argument), std::move(message));
}

bool Problems::defaulted(std::string_view argument) const {
  const Node* value = node_.find(argument);
  return value == nullptr || value->defaulted;
}

const Mark& Problems::mark_of(std::string_view argument) const {
  const Node* value = node_.find(argument);
  return value != nullptr ? value->key_mark : node_.mark;
}

std::shared_ptr<const Blueprint> Loader::load(const std::string& path, std::string_view interface) {
  const Node nothing{.mark = root_.mark};
  const Node* node = root_.find_path(path);
  path_ = path;
  return read_component(node != nullptr ? *node : nothing, interface);
}

std::shared_ptr<const Blueprint> Loader::read_component(const Node& node,
                                                        std::string_view interface) {
  Blueprint* const owner = owner_;
  std::shared_ptr<const Blueprint> part = find_or_load(node, interface);
  owner_ = owner;
  if (part && owner != nullptr) owner->parts.emplace_back(arg_->rules.name, part);
  return part;
}

std::shared_ptr<const Blueprint> Loader::find_or_load(const Node& node,
                                                      std::string_view interface) {
  if (node.is_null() && arg_ != nullptr && arg_->type.nullable && !arg_->type.is_list) {
    return nullptr;
  }
  const std::string target_path = node.is_ref() ? node.find("path")->text : path_;
  const Node* target = node.is_ref() ? root_.find_path(target_path) : &node;
  const ComponentType* type = type_of(target != nullptr ? *target : Node{}, node, interface);
  if (type == nullptr) return nullptr;
  if (const auto found = loaded_.find(target); found != loaded_.end()) return found->second;
  if (loading_.size() > kLongestChainOfComponents || !loading_.insert(target).second) {
    diagnostics_.error(node.mark,
                       fmt::format("a !Ref cycle: {} needs {}, which needs it in turn", path_,
                                   target_path.empty() ? "the experiment" : target_path));
    return nullptr;
  }
  const std::string own_path = std::exchange(path_, target_path);
  const ArgInfo* own_arg = arg_;
  std::shared_ptr<const Blueprint> blueprint = load_arguments(*target, *type);
  path_ = own_path;
  arg_ = own_arg;
  loading_.erase(target);
  return loaded_[target] = blueprint;
}

// `written` is the node itself, or the !Ref that leads to it.
const ComponentType* Loader::type_of(const Node& node, const Node& written,
                                     std::string_view interface) {
  const std::vector<std::string> tags = registry_.tags(interface);
  const ComponentType* type = registry_.find(node.tag);
  if (node.tag.empty()) {
    const std::vector<std::string> names = registry_.short_names(interface);
    std::string hint = tags.empty() ? "" : fmt::format("write a tag: !{}", fmt::join(tags, ", !"));
    if (node.is_scalar() && !names.empty()) hint = suggest_or_list(node.text, names);
    mismatch(written, with_article(interface), hint);
  } else if (type == nullptr && registry_.unsupported().contains(node.tag)) {
    diagnostics_.error(node.mark, fmt::format("!{} is not supported: {}", node.tag,
                                              registry_.unsupported().at(node.tag)));
  } else if (type == nullptr) {
    diagnostics_.error(node.mark, "unknown tag !" + node.tag, suggest_or_list(node.tag, tags));
  } else if (!type->serves_as(interface)) {
    diagnostics_.error(
        written.mark,
        fmt::format("{} must be {}, but !{} is {}", path_.empty() ? "this" : path_,
                    with_article(interface), node.tag, with_article(type->interface)),
        suggest_or_list(node.tag, tags));
  } else if (!node.is_map()) {
    diagnostics_.error(node.mark, fmt::format("!{} takes a mapping of arguments", node.tag),
                       fmt::format("write !{} {{name: value}}", node.tag));
  } else {
    return type;
  }
  return nullptr;
}

std::shared_ptr<const Blueprint> Loader::load_arguments(const Node& node,
                                                        const ComponentType& type) {
  const size_t errors_before = diagnostics_.error_count();
  auto blueprint =
      std::make_shared<Blueprint>(&type, path_, node.mark, type.default_args, read_origin(node));
  owner_ = blueprint.get();
  for (const ArgInfo& arg : type.args) load_argument(node, arg, *blueprint);
  // A loaded component takes its roles from its saved path, since they shaped its weights.
  blueprint->traits =
      registry_.roles_along(blueprint->origin ? blueprint->origin->path : blueprint->path);
  for (const auto& rule : type.trait_rules) rule(blueprint->args, blueprint->traits);
  // Skip the checks across arguments if one argument is wrong: they would only repeat that error.
  if (diagnostics_.error_count() == errors_before) {
    Problems problems(node, diagnostics_);
    for (const auto& check : type.checks) check(blueprint->args, problems);
  }
  for (const Node& value : node.children) {
    if (value.key.starts_with('_') || type.find_arg(value.key) != nullptr) continue;
    diagnostics_.error(value.key_mark, fmt::format("!{} has no argument '{}'", type.tag, value.key),
                       suggest(value.key, type.arg_names()));
    diagnostics_.recommend_describing(type.tag);
  }
  return blueprint;
}

std::optional<Origin> Loader::read_origin(const Node& node) {
  const Node* written = node.find(kOriginKey);
  const size_t joint = written != nullptr ? written->text.rfind('#') : std::string::npos;
  if (joint == std::string::npos) return std::nullopt;
  Origin origin{written->text.substr(0, joint), written->text.substr(joint + 1)};
  files_.inputs.push_back({origin.model_file, written->mark, join_path(path_, kOriginKey)});
  return origin;
}

void Loader::load_argument(const Node& node, const ArgInfo& arg, Blueprint& blueprint) {
  const Node* value = node.find(arg.rules.name);
  path_ = join_path(blueprint.path, arg.rules.name);
  arg_ = &arg;
  if (value != nullptr && value->is_null() && !value->text.empty()) {
    if (!arg.type.nullable) return diagnostics_.error(value->mark, value->text);
    diagnostics_.warn(value->mark, value->text, path_ + " becomes null");
  }
  const bool empty =
      value == nullptr || value->is_null() || (value->is_list() && value->children.empty());
  if (arg.rules.required && empty) {
    diagnostics_.error(node.mark,
                       fmt::format("!{} needs the argument '{}'", node.tag, arg.rules.name));
    diagnostics_.recommend_describing(node.tag);
  } else if (value != nullptr) {
    const size_t inputs = files_.inputs.size();
    arg.read(blueprint.args, *value, *this);
    if (arg.rules.for_new_model && blueprint.origin) files_.inputs.resize(inputs);
  }
}

void Loader::read_items(const Node& node, const std::function<void(const Node&)>& read_item) {
  if (node.is_null()) return;
  if (!node.is_list() || !node.tag.empty()) return read_item(node);
  const std::string list_path = path_;
  for (size_t i = 0; i < node.children.size(); ++i) {
    path_ = join_path(list_path, std::to_string(i));
    read_item(node.children[i]);
  }
  path_ = list_path;
}

void Loader::read_fields(const Node& node, const std::vector<std::string>& keys,
                         const std::function<void(const Node&)>& read_field) {
  if (!node.is_map() || !node.tag.empty()) {
    return mismatch(node, fmt::format("a mapping of {}", fmt::join(keys, " and ")));
  }
  const std::string map_path = path_;
  for (const Node& value : node.children) {
    path_ = join_path(map_path, value.key);
    if (std::ranges::find(keys, value.key) != keys.end()) {
      read_field(value);
    } else if (!value.key.starts_with('_')) {
      diagnostics_.error(value.key_mark, fmt::format("{} has no key '{}'", map_path, value.key),
                         suggest_or_list(value.key, keys));
    }
  }
  path_ = map_path;
  for (const std::string& key : keys) {
    if (node.find(key) != nullptr) continue;
    diagnostics_.error(node.mark, fmt::format("{} needs the key '{}'", path_, key));
  }
}

void Loader::mismatch(const Node& node, std::string_view expected, std::string hint) {
  if (node.is_null() && !node.text.empty()) return diagnostics_.error(node.mark, node.text);
  diagnostics_.error(node.mark,
                     fmt::format("{} must be {}, got {}", path_.empty() ? "this" : path_, expected,
                                 node.summary()),
                     std::move(hint));
}

size_t Loader::read_choice(const Node& node, std::span<const std::string> choices) {
  const auto found = std::ranges::find(choices, node.text);
  if (node.is_scalar() && found != choices.end()) return found - choices.begin();
  mismatch(node, fmt::format("one of {}", fmt::join(choices, ", ")), suggest(node.text, choices));
  return 0;
}

}  // namespace xtrain
