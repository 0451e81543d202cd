#include <array>

#include "xtrain/base/strings.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

class SugarRemover {
 public:
  explicit SugarRemover(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void visit(Node& node) {
    if (node.is_map() && !node.tag.empty()) unpack_kwargs(node);
    for (Node& child : node.children) visit(child);
    if (node.tag == "Repeat") expand_repeat(node);
    if (node.is_ref()) normalise_ref(node);
  }

 private:
  void unpack_kwargs(Node& node) {
    Node* found = node.find("kwargs");
    if (found == nullptr) return;
    Node kwargs = std::move(*found);
    found->key = "kwargs";
    node.erase("kwargs");
    if (!kwargs.is_map()) return diagnostics_.error(kwargs.mark, "kwargs must be a mapping");
    for (Node& value : kwargs.children) {
      if (const Node* direct = node.find(value.key)) {
        diagnostics_.error(direct->key_mark,
                           fmt::format("'{}' is given both directly and in kwargs", value.key));
      } else {
        node.children.push_back(std::move(value));
      }
    }
  }

  void expand_repeat(Node& node) {
    allow_only_keys(node, {"times", "content"}, diagnostics_);
    const Node* times = node.find("times");
    const Node* content = node.find("content");
    const auto count = times != nullptr ? parse_number<size_t>(times->text) : std::nullopt;
    Node list = Node::list();
    list.mark = node.mark;
    if (!count || content == nullptr) {
      diagnostics_.error(node.mark, "!Repeat needs 'times', a whole number, and 'content'");
    } else if (const size_t each = weight_of(*content); *count > budget_ / each) {
      diagnostics_.error(
          node.mark, fmt::format("!Repeat expands past the limit of {} values", kMaxConfigNodes));
    } else {
      budget_ -= *count * each;
      list.children.assign(*count, *content);
    }
    node.become(std::move(list));
  }

  // A subtree's cost against the size limit. A long text counts as many nodes, and a component as
  // 100 more for the defaults that it will gain.
  static size_t weight_of(const Node& node) {
    size_t weight = 1 + ((node.text.size() + node.key.size()) / 64) + (node.tag.empty() ? 0 : 100);
    for (const Node& child : node.children) weight += weight_of(child);
    return weight;
  }

  void normalise_ref(Node& node) {
    if (node.is_scalar()) {
      Node path = Node::scalar(std::move(node.text));
      path.mark = node.mark;
      node.kind = Node::Kind::map;
      node.text.clear();
      node.set("path", std::move(path));
    }
    allow_only_keys(node, {"path", "name", "default"}, diagnostics_);
    const Node* path = node.is_map() ? node.find("path") : nullptr;
    const Node* name = node.is_map() ? node.find("name") : nullptr;
    const Node* target = path != nullptr ? path : name;
    if (target == nullptr || (path != nullptr && name != nullptr) || !target->is_scalar() ||
        !target->tag.empty()) {
      node.become({.text = "!Ref needs either a path or a name, as in !Ref model.src_reader",
                   .mark = node.mark});
    }
  }

  Diagnostics& diagnostics_;
  size_t budget_ = kMaxConfigNodes;
};

}  // namespace

void allow_only_keys(const Node& node, const std::vector<std::string>& keys,
                     Diagnostics& diagnostics) {
  for (const Node& value : node.children) {
    if (value.key.starts_with('_') || std::ranges::find(keys, value.key) != keys.end()) continue;
    diagnostics.error(value.key_mark, fmt::format("!{} has no argument '{}'", node.tag, value.key),
                      suggest(value.key, keys));
  }
}

void remove_sugar(Node& node, Diagnostics& diagnostics) { SugarRemover(diagnostics).visit(node); }

}  // namespace xtrain
