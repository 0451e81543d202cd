#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

constexpr int kMostRefsOnAPath = 32;

// The value of `--set path=value` is YAML, but needs no quotes around "{OUT}/file".
Node parse_setting_value(const std::string& text, const Mark& mark, Diagnostics& diagnostics) {
  const size_t brace = text.find('}');
  const bool opens_with_placeholder =
      text.starts_with('{') && brace > 1 && brace != std::string::npos && text.find(':') > brace;
  Node value =
      opens_with_placeholder ? Node::scalar(text, true) : parse_yaml({"--set", text}, diagnostics);
  value.move_marks_to(mark);
  remove_sugar(value, diagnostics);
  return value;
}

// The true path of the node at `path`, or of where it leads if it is a !Ref. On failure, says why.
std::optional<std::string> descend(const Node& root, std::string_view path, std::string& failure,
                                   int& refs_left) {
  std::optional<std::string> at = "";
  for (const std::string_view name :
       path.empty() ? std::vector<std::string_view>() : split(path, '.')) {
    const Node& node = *root.find_path(*at);
    const Node* next = node.find(name);
    if (next == nullptr) {
      const std::string suggestion = suggest(name, node.child_names());
      failure = fmt::format("there is no '{}' in {}{}{}", name, node.summary(),
                            suggestion.empty() ? "" : "; ", suggestion);
      return std::nullopt;
    }
    const Node* target = next->is_ref() && refs_left-- > 0 ? next->find("path") : nullptr;
    at = target != nullptr ? descend(root, target->text, failure, refs_left) : join_path(*at, name);
    if (!at) break;
  }
  return at;
}

void warn_if_kept(const Node& owner, std::string_view name, const Mark& mark, bool is_saved,
                  const Registry& registry, Diagnostics& diagnostics) {
  const ComponentType* type = registry.find(owner.tag);
  const ArgInfo* arg = type != nullptr ? type->find_arg(name) : nullptr;
  const bool is_trained = is_saved || owner.find(kOriginKey) != nullptr;
  if (arg != nullptr && arg->rules.for_new_model && is_trained) {
    diagnostics.warn(mark,
                     fmt::format("{} has no effect: a loaded !{} keeps what it was trained with",
                                 name, owner.tag),
                     is_saved ? "" : "to start it anew, replace the whole component");
  }
}

}  // namespace

std::optional<std::string> set_at_path(Node& root, std::string_view base,
                                       std::string_view written_path, Node value, Mark mark,
                                       const Registry& registry, Diagnostics& diagnostics,
                                       bool is_saved) {
  const std::string path = update_path(root, join_path(base, written_path), registry);
  const size_t last = path.rfind('.') + 1;  // 0 without a dot.
  std::string name = path.substr(last);
  std::string failure;
  int refs_left = kMostRefsOnAPath;
  const auto parent_path =
      descend(root, path.substr(0, last > 0 ? last - 1 : 0), failure, refs_left);
  const bool inside =
      parent_path && (base.empty() || (*parent_path + ".").starts_with(std::string(base) + "."));
  if (parent_path && !inside) failure = "it leads out of the loaded part";
  Node* parent = inside ? root.find_path(*parent_path) : nullptr;
  if (parent != nullptr && parent->is_list() &&
      (name == "append" || name == std::to_string(parent->children.size()))) {
    name = std::to_string(parent->children.size());
    parent->children.emplace_back();
  } else if (parent == nullptr || parent->is_ref() ||
             (!parent->is_map() && parent->find(name) == nullptr)) {
    if (parent != nullptr) failure = fmt::format("there is no '{}' in {}", name, parent->summary());
    diagnostics.error(mark, fmt::format("cannot set {}: {}", path, failure));
    return std::nullopt;
  }
  mark.column += static_cast<int>(written_path.rfind('.') + 1);
  warn_if_kept(*parent, name, mark, is_saved, registry, diagnostics);
  value.key_mark = std::move(mark);
  parent->set(name, std::move(value));
  return join_path(*parent_path, name);
}

void apply_setting(Node& root, const std::string& setting, const Registry& registry,
                   Diagnostics& diagnostics, bool is_saved) {
  const auto source = std::make_shared<const Source>("--set", setting, Source::Kind::command_line);
  const auto at = [&](size_t offset) { return Mark{source, 1, static_cast<int>(offset) + 1}; };
  const size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) {
    return diagnostics.error(at(0), "--set takes path=value", "as in train.run_for_epochs=1");
  }
  set_at_path(root, "", setting.substr(0, equals),
              parse_setting_value(setting.substr(equals + 1), at(equals + 1), diagnostics), at(0),
              registry, diagnostics, is_saved);
}

void apply_presets(Node& root, const std::vector<Preset>& presets) {
  if (presets.empty()) return;
  root.walk("", [&](Node& node, const std::string& /*path*/) {
    for (const Preset& preset : presets) {
      Node* value = node.tag.empty() ? nullptr : node.find(preset.argument);
      if (value == nullptr || (!value->defaulted && !preset.forced)) continue;
      value->become(Node::scalar(preset.value));
      value->move_marks_to(node.mark);
    }
  });
}

}  // namespace xtrain
