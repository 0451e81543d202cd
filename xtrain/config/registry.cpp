#include "xtrain/config/registry.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::string readable_name(const std::type_info& type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : type.name();
}

}  // namespace

const ArgInfo* ComponentType::find_arg(std::string_view name) const {
  const auto found =
      std::ranges::find(args, name, [](const ArgInfo& arg) { return arg.rules.name; });
  return found != args.end() ? &*found : nullptr;
}

std::vector<std::string> ComponentType::arg_names() const {
  std::vector<std::string> names;
  names.reserve(args.size());
  for (const ArgInfo& arg : args) names.emplace_back(arg.rules.name);
  return names;
}

const Blueprint* Blueprint::find(Trait trait) const {
  std::set<const Blueprint*> seen;  // With !Ref, several paths can lead to one part.
  for (std::vector<const Blueprint*> todo{this}; !todo.empty();) {
    const Blueprint* next = todo.back();
    todo.pop_back();
    if (next->traits.contains(trait)) return next;
    if (!seen.insert(next).second) continue;
    for (const auto& [name, part] : next->parts | std::views::reverse) todo.push_back(part.get());
  }
  return nullptr;
}

Traits Registry::roles_along(std::string_view path) const {
  Traits found;
  for (const std::string_view name : split(path, '.')) {
    for (auto [at, end] = roles_.equal_range(name); at != end; ++at) found.insert(at->second);
  }
  return found;
}

void Registry::add(ComponentType type, const std::type_info& owner) {
  type.owner = readable_name(owner);
  if (const ComponentType* other = find(type.tag)) {
    throw Error("!{} is registered twice: by {} and by {}", type.tag, other->owner, type.owner);
  }
  for (ArgInfo& arg : type.args) {
    if ((arg.type.kind == ValueType::Kind::component || arg.type.kind == ValueType::Kind::file) &&
        (arg.default_value.is_null() || arg.default_value.is_ref())) {
      arg.type.nullable = true;
    }
    if (arg.rules.required) arg.type.nullable = false;
    if (arg.rules.role) roles_.emplace(arg.rules.name, *arg.rules.role);
  }
  const std::string tag = type.tag;
  types_.emplace(tag, std::move(type));
}

void Registry::add_short_name(const std::string& name, std::string yaml) {
  Node node = parse_yaml(std::move(yaml));
  const ComponentType* type = find(node.tag);
  if (type == nullptr) throw Error("'{}' stands for !{}, which is not registered", name, node.tag);
  if (!short_names_.emplace(std::pair(type->interface, name), std::move(node)).second) {
    throw Error("the short name '{}' is registered twice", name);
  }
}

const ComponentType* Registry::find(std::string_view tag) const {
  const auto found = types_.find(tag);
  return found != types_.end() ? &found->second : nullptr;
}

const Node* Registry::find_short_name(std::string_view interface, std::string_view name) const {
  const auto found = short_names_.find({interface, std::string(name)});
  return found != short_names_.end() ? &found->second : nullptr;
}

std::vector<std::string> Registry::tags(std::string_view interface) const {
  std::vector<std::string> tags;
  for (const auto& [tag, type] : types_) {
    if (interface.empty() || type.serves_as(interface)) tags.push_back(tag);
  }
  return tags;
}

std::vector<std::string> Registry::short_names(std::string_view interface) const {
  std::vector<std::string> names;
  for (const auto& [key, node] : short_names_) {
    if (key.first == interface) names.push_back(key.second);
  }
  return names;
}

}  // namespace xtrain
