#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

constexpr size_t kLongestChainOfRefs = 200;

class Linker {
 public:
  Linker(Node& root, Diagnostics& diagnostics) : root_(root), diagnostics_(diagnostics) {}

  void visit(Node& node, const std::string& path) {
    link(node, path);
    if (node.is_ref()) return;
    const std::vector<std::string> names = node.child_names();
    for (size_t i = 0; i < names.size(); ++i) visit(node.children[i], join_path(path, names[i]));
  }

 private:
  struct Target {
    Node* node = nullptr;
    std::string path;
    std::string suggestion;  // If there is no node.
  };

  // Afterwards `node` is no !Ref, or one that leads straight to a component.
  void link(Node& node, const std::string& path) {
    if (!node.is_ref() || is_linked(node)) return;
    if (chain_.size() > kLongestChainOfRefs || std::ranges::find(chain_, path) != chain_.end()) {
      diagnostics_.error(node.mark,
                         fmt::format("a !Ref cycle: {} -> {}", fmt::join(chain_, " -> "), path));
      diagnostics_.settle();
    }
    chain_.push_back(path);
    const std::string wanted = node.find("path")->text;
    // A default may name the very argument that it fills, as `model.reader` does for the model.
    const Target target = node.defaulted && wanted == path ? Target{} : follow(wanted);
    Node value;
    if (target.node != nullptr) {
      // A list or mapping is copied, so whatever it refers to must be settled first.
      if (target.node->tag.empty()) visit(*target.node, target.path);
      value = stand_in_for(*target.node, target.path, node.mark);
    } else if (Node* fallback = node.find("default")) {
      value = std::move(*fallback);
    } else {
      value = {.text = fmt::format("the !Ref path '{}' leads nowhere{}{}", wanted,
                                   target.suggestion.empty() ? "" : "; ", target.suggestion),
               .mark = node.mark};
    }
    value.defaulted = node.defaulted;
    node.become(std::move(value));
    chain_.pop_back();
    link(node, path);  // The default may be a !Ref too.
  }

  // link() writes paths without a source position, while every path that a user wrote has one.
  static bool is_linked(const Node& ref) { return !ref.find("path")->mark.source; }

  Target follow(std::string_view path) {
    Target at{&root_};
    for (const std::string_view name : split(path, '.')) {
      Node* next = at.node->find(name);
      if (next == nullptr) return {.suggestion = suggest(name, at.node->child_names())};
      at = {next, join_path(at.path, name)};
      link(*next, at.path);
      if (next->is_ref()) at = follow(std::string(next->find("path")->text));
      if (at.node == nullptr) return at;
    }
    return at;
  }

  // A copy of plain values, in which components are references to the originals.
  Node stand_in_for(const Node& target, const std::string& path, const Mark& mark) {
    if (budget_ < 1 + (target.text.size() / 64)) {
      diagnostics_.error(mark,
                         fmt::format("!Ref expands past the limit of {} values", kMaxConfigNodes));
      diagnostics_.settle();
    }
    budget_ -= 1 + (target.text.size() / 64);
    if (target.is_ref() || (target.tag.empty() && target.children.empty())) return target;
    Node copy = target.tag.empty() ? Node{.kind = target.kind} : Node::map("Ref");
    copy.mark = mark;
    copy.key = target.key;
    if (copy.is_ref()) {
      copy.set("path", Node::scalar(path));
      return copy;
    }
    const std::vector<std::string> names = target.child_names();
    for (size_t i = 0; i < names.size(); ++i) {
      copy.children.push_back(stand_in_for(target.children[i], join_path(path, names[i]), mark));
    }
    return copy;
  }

  Node& root_;
  Diagnostics& diagnostics_;
  std::vector<std::string> chain_;  // Paths of the references being linked.
  size_t budget_ = kMaxConfigNodes;
};

}  // namespace

void link_refs(Node& root, Diagnostics& diagnostics) { Linker(root, diagnostics).visit(root, ""); }

}  // namespace xtrain
