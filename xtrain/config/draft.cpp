#include "xtrain/config/draft.h"

#include <atomic>
#include <map>

namespace xtrain {
namespace {

constexpr std::string_view kDraftKey = "_draft";

}  // namespace

Draft::Draft(const ComponentType& type, std::any args) {
  static std::atomic<int64_t> drafts = 0;
  Node node = Node::map(type.tag);
  node.set(kDraftKey, Node::scalar(std::to_string(++drafts)));
  for (const ArgInfo& arg : type.args) {
    Node value = arg.write(args);
    value.defaulted = write_flow_yaml(value) == write_flow_yaml(arg.default_value);
    // Leave out defaults, except scalars: the caller may have set one to its default on purpose.
    if (!value.defaulted || (value.is_scalar() && !value.text.empty())) {
      node.set(arg.rules.name, std::move(value));
    }
  }
  node_ = std::make_shared<const Node>(std::move(node));
}

Node Draft::assemble() const {
  Node root = *node_;
  root.move_marks_to({std::make_shared<const Source>("<C++>", ""), 1, 1});
  std::map<std::string, std::string> paths;
  root.walk("", [&](Node& node, const std::string& path) {
    const Node* id = node.is_map() ? node.find(kDraftKey) : nullptr;
    if (id == nullptr) return;
    const auto [first, is_first] = paths.emplace(id->text, path);
    node.erase(kDraftKey);
    if (!is_first) node.become(Node::ref(first->second, node.mark));
  });
  return root;
}

}  // namespace xtrain
