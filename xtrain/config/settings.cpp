#include "xtrain/base/strings.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

constexpr int kMostRefsOnAPath = 32;

// The value of `--set path=value` is YAML, but needs no quotes around "{OUT}/file".
Node parse_setting_value(const std::string& text, const Mark& mark, Diagnostics& diagnostics) {
  const size_t brace = text.find('}');
  const bool opens_with_placeholder =
      text.starts_with('{') && brace > 1 && brace != std::string::npos && text.find(':') > brace;
  Node value =
      opens_with_placeholder ? Node::scalar(text, true) : parse_yaml({"--set", text}, diagnostics);
  value.move_marks_to(mark);
  remove_sugar(value, diagnostics);
  return value;
}

// The node at `path`, or where it leads if it is a !Ref. On failure, says why.
Node* descend(Node& root, std::string_view path, std::string& failure, int refs_left) {
  Node* node = &root;
  if (path.empty()) return node;
  for (const std::string_view name : split(path, '.')) {
    Node* next = node->find(name);
    if (next != nullptr && next->is_ref() && refs_left > 0) {
      next = descend(root, next->find("path")->text, failure, --refs_left / 2);
    }
    if (next == nullptr) {
      failure = fmt::format("there is no '{}' in {}", name, node->summary());
      const std::string suggestion = suggest(name, node->child_names());
      if (!suggestion.empty()) failure += "; " + suggestion;
      return nullptr;
    }
    node = next;
  }
  return node;
}

}  // namespace

void apply_setting(Node& root, const std::string& setting, const Registry& registry,
                   Diagnostics& diagnostics) {
  const auto source = std::make_shared<const Source>("--set", setting);
  const auto at = [&](size_t offset) { return Mark{source, 1, static_cast<int>(offset) + 1}; };
  const size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) {
    return diagnostics.error(at(0), "--set takes path=value", "as in train.run_for_epochs=1");
  }
  const std::string path = setting.substr(0, equals);
  const size_t last = path.rfind('.') + 1;  // 0 without a dot.
  const std::string name = path.substr(last);

  std::string failure;
  Node* parent = descend(root, path.substr(0, last > 0 ? last - 1 : 0), failure, kMostRefsOnAPath);
  if (parent == nullptr) return diagnostics.error(at(0), "cannot set " + path + ": " + failure);
  if (parent->is_list() && (name == "append" || name == std::to_string(parent->children.size()))) {
    parent->children.emplace_back();
  } else if (parent->is_ref() || (!parent->is_map() && parent->find(name) == nullptr)) {
    return diagnostics.error(at(last), fmt::format("cannot set {}: there is no '{}' in {}", path,
                                                   name, parent->summary()));
  }

  Node value = parse_setting_value(setting.substr(equals + 1), at(equals + 1), diagnostics);
  value.key_mark = at(last);
  const bool appending = parent->is_list() && name == "append";
  parent->set(appending ? std::to_string(parent->children.size() - 1) : name, std::move(value));
  fill_defaults(root, registry);
}

}  // namespace xtrain
