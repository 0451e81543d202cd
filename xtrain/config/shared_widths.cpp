#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"

namespace xtrain {
namespace {

// An argument that may or may not be written yet.
struct Member {
  Node* owner;
  std::string_view name;
  bool leads;  // Whether it belongs to the component that declares the group.
};

// The arguments that share one width, by config path.
using Group = std::map<std::string, Member>;

void add_member(Group& group, Node& node, const std::string& path, std::string_view relative,
                const Registry& registry) {
  const std::vector<std::string_view> names = split(relative, '.');
  Node* owner = &node;
  for (size_t i = 0; owner != nullptr && i + 1 < names.size(); ++i) {
    owner = owner->is_ref() ? nullptr : owner->find(names[i]);
  }
  const ComponentType* type = owner != nullptr ? registry.find(owner->tag) : nullptr;
  if (type != nullptr && owner->is_map() && type->find_arg(names.back()) != nullptr) {
    group.emplace(join_path(path, relative), Member{owner, names.back(), names.size() == 1});
  }
}

void add_group(std::vector<Group>& groups, Group group) {
  for (Group& other : groups) {
    const auto in_group = [&](const auto& member) { return group.contains(member.first); };
    if (!std::ranges::any_of(other, in_group)) continue;
    group.merge(other);
    other.clear();
  }
  std::erase_if(groups, [](const Group& other) { return other.empty(); });
  groups.push_back(std::move(group));
}

void collect_groups(Node& node, const std::string& path, const Registry& registry,
                    std::vector<Group>& groups) {
  if (const ComponentType* type = registry.find(node.tag); type != nullptr && node.is_map()) {
    // Reserve room for all arguments, so that adding one later invalidates no `owner` pointer.
    node.children.reserve(node.children.size() + type->args.size());
  }
  const std::vector<std::string> names = node.child_names();
  for (size_t i = 0; i < names.size(); ++i) {
    collect_groups(node.children[i], join_path(path, names[i]), registry, groups);
  }
  if (const ComponentType* type = registry.find(node.tag)) {
    for (const std::vector<std::string_view>& paths : type->shared_widths) {
      Group group;
      for (const std::string_view member : paths) add_member(group, node, path, member, registry);
      add_group(groups, std::move(group));
    }
  }
}

void share(const Group& group, Diagnostics& diagnostics) {
  std::set<std::string> values;
  std::vector<std::string> statements;
  Node written;
  for (const auto& [path, member] : group) {
    const Node* value = member.owner->find(member.name);
    if (value == nullptr || !value->is_scalar() || value->defaulted) continue;
    written = *value;
    values.insert(value->text);
    statements.push_back(fmt::format("{} is {}", path, value->text));
  }
  if (values.size() > 1) {
    diagnostics.warn(written.mark,
                     fmt::format("these should agree, but {}", fmt::join(statements, " and ")));
  }
  // If the user wrote no width, use the scalar default of the component that declares the group.
  for (const auto& [path, member] : group) {
    const Node* value = member.owner->find(member.name);
    if (values.empty() && member.leads && value != nullptr && value->is_scalar())
      values.insert((written = *value).text);
  }
  if (values.size() != 1) return;
  for (const auto& [path, member] : group) member.owner->set(member.name, written);
}

}  // namespace

void share_widths(Node& root, const Registry& registry, Diagnostics& diagnostics) {
  std::vector<Group> groups;
  collect_groups(root, "", registry, groups);
  for (const Group& group : groups) share(group, diagnostics);
}

}  // namespace xtrain
