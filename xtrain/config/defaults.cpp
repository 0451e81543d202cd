#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"

namespace xtrain {
namespace {

// An argument's default. Nothing if it is required and neither a global nor a !Ref can supply it.
std::optional<Node> default_of(const ArgInfo& arg) {
  const std::string path = arg.rules.default_path();
  if (path.empty()) return arg.rules.required ? std::nullopt : std::optional(arg.default_value);
  Node ref = Node::map("Ref");
  ref.set("path", Node::scalar(path));
  ref.set("default", arg.rules.required ? Node{} : arg.default_value);
  return ref;
}

// Turns one component, or short names joined by commas, into a list of components.
void spell_out_list(Node& value, std::string_view interface, const Registry& registry) {
  if (value.is_null() || value.is_ref()) return;
  Node list = Node::list();
  list.mark = value.mark;
  list.defaulted = value.defaulted;
  for (const Node& item :
       value.is_list() && value.tag.empty() ? value.children : std::vector{value}) {
    if (!item.is_scalar() || !item.tag.empty() || item.text.find('{') != std::string::npos) {
      list.children.push_back(item);
      continue;
    }
    for (const std::string_view part : split(item.text, ',')) {
      const std::string_view name = trim(part);
      if (name == "none") continue;
      const Node* known = registry.find_short_name(interface, name);
      list.children.push_back(known != nullptr ? *known : Node::scalar(std::string(name)));
      list.children.back().move_marks_to(item.mark);
    }
  }
  value.become(std::move(list));
}

void fill_arguments(Node& node, const ComponentType& type, const Registry& registry) {
  for (const ArgInfo& arg : type.args) {
    Node* value = node.find(arg.rules.name);
    if (value == nullptr) {
      std::optional<Node> fallback = default_of(arg);
      if (!fallback) continue;
      fallback->move_marks_to(node.mark);
      fallback->defaulted = true;
      value = &node.set(arg.rules.name, std::move(*fallback));
    }
    if (arg.type.is_list && arg.type.kind == ValueType::Kind::component) {
      spell_out_list(*value, arg.type.interface, registry);
    }
  }
  // Put the arguments in declared order, with unknown keys last.
  std::ranges::stable_sort(node.children, {}, [&](const Node& value) {
    const ArgInfo* arg = type.find_arg(value.key);
    return arg != nullptr ? static_cast<size_t>(arg - type.args.data()) : type.args.size();
  });
}

}  // namespace

void fill_defaults(Node& node, const Registry& registry) {
  if (const ComponentType* type = registry.find(node.tag); type != nullptr && node.is_map()) {
    fill_arguments(node, *type, registry);
  }
  for (Node& child : node.children) fill_defaults(child, registry);
}

}  // namespace xtrain
