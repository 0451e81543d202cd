#include "xtrain/config/node.h"

#include <algorithm>
#include <utility>

#include "xtrain/base/strings.h"

namespace xtrain {

Node Node::scalar(std::string text, bool quoted) {
  return {.kind = Kind::scalar, .text = std::move(text), .quoted = quoted};
}

Node Node::ref(std::string path, const Mark& mark) {
  Node node = map("Ref");
  node.set("path", scalar(std::move(path)));
  node.move_marks_to(mark);
  return node;
}

Node Node::list() { return {.kind = Kind::list}; }

Node Node::map(std::string tag) { return {.kind = Kind::map, .tag = std::move(tag)}; }

const Node* Node::find(std::string_view name) const {
  if (is_list()) {
    const std::optional<size_t> position = parse_number<size_t>(name);
    return position && *position < children.size() ? &children[*position] : nullptr;
  }
  const auto found = std::ranges::find(children, name, &Node::key);
  return found != children.end() ? &*found : nullptr;
}

Node* Node::find(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).find(name));
}

const Node* Node::find_path(std::string_view path) const {
  const Node* node = this;
  if (path.empty()) return node;
  for (const std::string_view name : split(path, '.')) {
    if (node != nullptr) node = node->find(name);
  }
  return node;
}

Node* Node::find_path(std::string_view path) {
  return const_cast<Node*>(std::as_const(*this).find_path(path));
}

void Node::walk(const std::string& path,
                const std::function<void(Node&, const std::string&)>& visit) {
  visit(*this, path);
  for (size_t i = 0; i < children.size(); ++i) {
    children[i].walk(join_path(path, is_list() ? std::to_string(i) : children[i].key), visit);
  }
}

std::vector<std::string> Node::child_names() const {
  std::vector<std::string> names;
  names.reserve(children.size());
  for (const Node& child : children) {
    names.push_back(is_list() ? std::to_string(names.size()) : child.key);
  }
  return names;
}

Node& Node::set(std::string_view name, Node value) {
  Node* slot = find(name);
  if (slot == nullptr) slot = &children.emplace_back();
  *slot = std::move(value);
  slot->key = name;
  return *slot;
}

void Node::erase(std::string_view name) {
  std::erase_if(children, [&](const Node& child) { return child.key == name; });
}

void Node::become(Node value) {
  value.key = std::move(key);
  value.key_mark = std::move(key_mark);
  *this = std::move(value);
}

void Node::move_marks_to(const Mark& place) {
  mark = key_mark = place;
  for (Node& child : children) child.move_marks_to(place);
}

size_t Node::count_nodes() const {
  size_t count = 1;
  for (const Node& child : children) count += child.count_nodes();
  return count;
}

std::string Node::summary() const {
  if (!tag.empty()) return "!" + tag;
  if (is_null()) return "null";
  if (is_list()) return "a list";
  if (is_map()) return "a mapping";
  return "'" + (text.size() > 60 ? text.substr(0, 60) + "..." : text) + "'";
}

std::string join_path(std::string_view parent, std::string_view name) {
  return std::string(parent).append(parent.empty() || name.empty() ? "" : ".").append(name);
}

}  // namespace xtrain
