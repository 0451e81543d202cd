#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"

namespace xtrain {
namespace {

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

void move_renamed(Node& node, const ComponentType& type, const Renamed& renamed,
                  Diagnostics& diagnostics) {
  const Node* found = node.find(renamed.old_name);
  if (found == nullptr) return;
  Node value = *found;
  node.erase(renamed.old_name);

  const std::vector<std::string_view> names = split(renamed.path, '.');
  Node* owner = names.size() > 1 ? node.find(names[0]) : &node;
  if (owner == nullptr) {
    owner = &node.set(names[0], type.find_arg(names[0])->default_value);
    owner->move_marks_to(node.mark);
  }
  const Node* other = owner->find(names.back());
  if (!owner->is_map() || owner->is_ref() || (other != nullptr && !other->defaulted)) {
    return diagnostics.error(value.key_mark,
                             fmt::format("'{}' is an older spelling of '{}'; give only that",
                                         renamed.old_name, renamed.path));
  }
  owner->set(names.back(), std::move(value));
}

void drop_retired(Node& node, const Retired& retired, Diagnostics& diagnostics) {
  const Node* value = node.find(retired.name);
  if (value == nullptr) return;
  const bool asks_nothing = value->is_scalar() ? same_word(value->text, retired.harmless_value)
                                               : value->tag.empty() && value->children.empty();
  if (!asks_nothing) {
    diagnostics.warn(value->key_mark,
                     fmt::format("{} has no effect: {}", retired.name, retired.reason));
  }
  node.erase(retired.name);
}

}  // namespace

void update_spellings(Node& node, const Registry& registry, Diagnostics& diagnostics) {
  if (const ComponentType* type = registry.find(node.tag); type != nullptr && node.is_map()) {
    for (const Renamed& renamed : type->renamed) move_renamed(node, *type, renamed, diagnostics);
    for (const Retired& retired : type->retired) drop_retired(node, retired, diagnostics);
  }
  for (Node& child : node.children) update_spellings(child, registry, diagnostics);
}

std::string update_path(const Node& root, std::string_view path, const Registry& registry) {
  std::vector<std::string_view> names = split(path, '.');
  const Node* node = &root;
  for (std::string_view& name : names) {
    if (const ComponentType* type = node != nullptr ? registry.find(node->tag) : nullptr) {
      const auto renamed = std::ranges::find(type->renamed, name, &Renamed::old_name);
      if (renamed != type->renamed.end()) name = renamed->path;
    }
    if (node != nullptr) node = node->find_path(name);
  }
  return fmt::to_string(fmt::join(names, "."));
}

}  // namespace xtrain
