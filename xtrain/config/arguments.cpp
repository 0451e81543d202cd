#include "xtrain/config/arguments.h"

#include "xtrain/base/strings.h"

namespace xtrain {

ArgumentPlace argument_at(const Node& root, std::string_view path, const Registry& registry) {
  ArgumentPlace place;
  const Node* node = &root;
  std::string so_far;
  for (const std::string_view name : split(path, '.')) {
    if (const ComponentType* type = registry.find(node->tag)) {
      place = {node, so_far, type->find_arg(name)};
    }
    node = node->find(name);
    if (node == nullptr) break;
    so_far = join_path(so_far, name);
  }
  return place;
}

void for_each_argument(
    Node& root, const Registry& registry,
    const std::function<void(Node& owner, const ArgInfo& arg, Node& value)>& visit) {
  const ComponentType* type = registry.find(root.tag);
  for (Node& value : root.children) {
    if (const ArgInfo* arg = type != nullptr ? type->find_arg(value.key) : nullptr) {
      visit(root, *arg, value);
    }
    for_each_argument(value, registry, visit);
  }
}

const Node* follow_ref(const Node& root, const Node* node) {
  if (node == nullptr || !node->is_ref()) return node;
  return node->find("path") != nullptr ? root.find_path(node->find("path")->text) : nullptr;
}

bool is_under(std::string_view path, std::string_view parent) {
  return path.starts_with(parent) && (path.size() == parent.size() || path[parent.size()] == '.');
}

bool is_true(const Node* value) {
  Diagnostics ignored;
  return value != nullptr && Loader(*value, Registry(), ignored).read_boolean(*value);
}

NamedFiles files_named_in(const Node& root, std::string_view interface, const Registry& registry) {
  Diagnostics ignored;
  Loader loader(root, registry, ignored);
  loader.load("", interface);
  return loader.files();
}

}  // namespace xtrain
