#include "xtrain/config/compare.h"

#include <algorithm>

#include "xtrain/config/registry.h"

namespace xtrain {
namespace {

class Comparison {
 public:
  explicit Comparison(const Registry& registry) : registry_(registry) {}

  std::vector<Difference> take() { return std::move(differences_); }

  void visit(const Node& before, const Node& after, const std::string& path, const ArgInfo* arg,
             Change change) {
    if (arg != nullptr && arg->type.is_list && before.is_list() != after.is_list()) {
      return visit(as_list(before), as_list(after), path, arg, change);
    }
    const bool same_form = before.kind == after.kind && before.tag == after.tag &&
                           (!after.is_list() || before.children.size() == after.children.size());
    if (!same_form || (after.is_scalar() && !same_value(before, after, arg))) {
      return differences_.push_back({path, show(before), show(after), change});
    }
    const ComponentType* type = registry_.find(after.tag);
    std::vector<std::string> names = after.child_names();
    for (const std::string& name :
         after.is_map() ? before.child_names() : std::vector<std::string>()) {
      if (after.find(name) == nullptr) names.push_back(name);
    }
    for (const std::string& name : names) {
      if (type != nullptr && name.starts_with('_') && name != kOriginKey) continue;
      const ArgInfo* own = type != nullptr ? type->find_arg(name) : nullptr;
      const bool own_rule = own != nullptr && change == Change::refused;
      visit(or_null(before.find(name)), or_null(after.find(name)), join_path(path, name), own,
            own_rule ? own->rules.change : change);
    }
  }

 private:
  static const Node& or_null(const Node* node) {
    static const Node null;
    return node != nullptr ? *node : null;
  }

  static Node as_list(const Node& node) {
    if (node.is_list()) return node;
    Node list = Node::list();
    if (!node.is_null()) list.children.push_back(node);
    return list;
  }

  static const std::string& portable_text(const Node& node) {
    return node.saved_text.empty() ? node.text : node.saved_text;
  }

  // Compares scalars by value: "1e-3" equals "0.001", and "yes" equals "true".
  bool same_value(const Node& before, const Node& after, const ArgInfo* arg) const {
    if (portable_text(before) == portable_text(after)) return true;
    Diagnostics diagnostics;
    Loader loader(after, registry_, diagnostics);
    const ValueType::Kind kind = arg != nullptr ? arg->type.kind : ValueType::Kind::text;
    const bool same = kind == ValueType::Kind::boolean
                          ? loader.read_boolean(before) == loader.read_boolean(after)
                          : (kind == ValueType::Kind::integer || kind == ValueType::Kind::number) &&
                                loader.read_number(before) == loader.read_number(after);
    return same && diagnostics.error_count() == 0;
  }

  static std::string show(const Node& node) {
    if (node.is_list()) return fmt::format("a list of {}", node.children.size());
    return node.is_scalar() ? portable_text(node) : node.summary();
  }

  const Registry& registry_;
  std::vector<Difference> differences_;
};

}  // namespace

std::vector<Difference> compare_configs(const Node& before, const Node& after,
                                        const Registry& registry) {
  Comparison comparison(registry);
  comparison.visit(before, after, "", nullptr, Change::refused);
  return comparison.take();
}

}  // namespace xtrain
