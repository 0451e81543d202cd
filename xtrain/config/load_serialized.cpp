#include <map>

#include <ranges>
#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

constexpr int kMostLoadedModels = 1000;

// Copies a part of a saved experiment to a place in a new one.
class Transplant {
 public:
  Transplant(const Node& saved, std::string filename, const Registry& registry)
      : saved_(saved), filename_(std::move(filename)), registry_(registry) {}

  // The path of `wanted` in the saved experiment, with any !Ref on the way followed.
  std::optional<std::string> true_path(std::string_view wanted) const {
    std::string path;
    for (const std::string_view name : split(wanted, '.')) {
      path = join_path(path, name);
      const Node* node = saved_.find_path(path);
      if (node != nullptr && node->is_ref()) path = node->find("path")->text;
    }
    return saved_.find_path(path) != nullptr ? std::optional(path) : std::nullopt;
  }

  Node copy(const std::string& from, const std::string& to) {
    Node part = *saved_.find_path(from);
    part.walk("", [&](Node& node, const std::string& inner) {
      places_.emplace(join_path(from, inner), join_path(to, inner));
      if (!node.tag.empty() && !node.is_ref()) mark_as_loaded(node, join_path(from, inner));
    });
    // Collect the references first, since targets that get copied in have theirs already rewritten.
    std::vector<std::pair<Node*, std::string>> refs;
    part.walk(to, [&](Node& node, const std::string& path) {
      if (node.is_ref()) refs.emplace_back(&node, path);
    });
    for (const auto& [ref, path] : std::views::reverse(refs)) {
      std::string& target = ref->find("path")->text;
      if (places_.contains(target)) {
        target = places_.at(target);
      } else if (saved_.find_path(target) != nullptr) {
        ref->become(copy(std::string(target), path));
      }
    }
    part.walk(to, [&](Node& node, const std::string& /*path*/) { drop_default_refs(node); });
    return part;
  }

 private:
  // Removes references that equal their argument's default. They come back as defaults, which have
  // a fallback if their target is overwritten with null.
  void drop_default_refs(Node& node) const {
    const ComponentType* type = registry_.find(node.tag);
    std::erase_if(node.children, [&](const Node& value) {
      const ArgInfo* arg = type != nullptr && value.is_ref() ? type->find_arg(value.key) : nullptr;
      return arg != nullptr && value.find("path")->text == arg->rules.ref;
    });
  }

  void mark_as_loaded(Node& node, const std::string& saved_path) const {
    const ComponentType* type = registry_.find(node.tag);
    if (type == nullptr || !node.is_map()) return;
    node.set(kOriginKey, Node::scalar(filename_ + "#" + saved_path, true)).move_marks_to(node.mark);
    for (Node& value : node.children) {
      const ArgInfo* arg = type->find_arg(value.key);
      if (arg == nullptr || !arg->rules.is_command || value.is_null()) continue;
      value.become(
          {.text = fmt::format(
               "the {} of a loaded model is dropped; to run it, state it under 'overwrite'",
               value.key),
           .mark = value.mark});
    }
  }

  const Node& saved_;
  std::string filename_;
  const Registry& registry_;
  std::map<std::string, std::string> places_;  // From saved paths to new ones.
};

class ModelSplicer {
 public:
  ModelSplicer(Node& root, const Registry& registry, const Overrides& overrides,
               Diagnostics& diagnostics)
      : root_(root), registry_(registry), overrides_(overrides), diagnostics_(diagnostics) {}

  void visit(Node& start, const std::string& start_path) {
    start.walk(start_path, [&](Node& node, const std::string& path) {
      if (node.tag == "LoadSerialized") splice(node, path);
    });
  }

 private:
  [[noreturn]] void refuse(const Mark& mark, std::string message) {
    diagnostics_.error(mark, std::move(message));
    throw ConfigError("{}", diagnostics_.report());
  }

  Node read_saved(const Node& filename) {
    Node names = Node::map();
    if (const Node* own = root_.find_path("exp_global.placeholders")) {
      names.set("exp_global", Node::map()).set("placeholders", *own);
    }
    names.set("filename", filename);
    expand_placeholders(names, registry_, overrides_, diagnostics_);
    const std::string file = names.find("filename")->text;
    if (!overrides_.read_model || ++loaded_ > kMostLoadedModels) {
      refuse(filename.mark,
             "!LoadSerialized is not allowed here, or passes the limit of 1000 loads");
    }
    try {
      return overrides_.read_model(file);
    } catch (const InputError& error) {
      refuse(filename.mark, error.what());
    }
  }

  void splice(Node& node, const std::string& path) {
    const Node request = node;
    if (request.mark.is_in_saved_model()) {
      refuse(request.mark, "a saved model cannot load another; xtrain did not save this file");
    }
    allow_only_keys(request,
                    path.empty() ? std::vector<std::string>{"filename", "path", "overwrite", "name"}
                                 : std::vector<std::string>{"filename", "path", "overwrite"},
                    diagnostics_);
    const Node* filename = request.is_map() ? request.find("filename") : nullptr;
    if (filename == nullptr || !filename->is_scalar()) {
      refuse(request.mark, "!LoadSerialized needs a 'filename'");
    }
    const Node saved = read_saved(*filename);

    Transplant transplant(saved, filename->text, registry_);
    const Node* wanted = request.find("path");
    const std::optional<std::string> from =
        transplant.true_path(wanted != nullptr ? update_path(saved, wanted->text, registry_) : "");
    if (!from) refuse(wanted->mark, fmt::format("the saved model has no '{}'", wanted->text));
    node.become(transplant.copy(*from, path));
    if (const Node* name = request.find("name")) node.set("name", *name);

    const bool whole = from->empty() && saved.find("exp_global") != nullptr;
    if (whole && path.empty()) restore_placeholders(node);
    if (Node* saved_names = node.find_path("exp_global.placeholders")) {
      for (const auto& [name, value] : overrides_.built_in) saved_names->erase(name);
    }
    const std::vector<Node> followed = whole ? follow_globals(node) : std::vector<Node>();
    if (const Node* changes = request.find("overwrite");
        changes != nullptr && !changes->is_null()) {
      for (const Node& change : changes->is_list() ? changes->children : std::vector{*changes}) {
        overwrite(change, path);
      }
    }
    if (Node* globals = whole ? node.find("exp_global") : nullptr;
        globals != nullptr && globals->is_map()) {
      keep_unstated(*globals, followed);
    }
  }

  // A new exp_global changes only what it states.
  static void keep_unstated(Node& map, const std::vector<Node>& old_values) {
    for (const Node& old : old_values) {
      Node* stated = map.find(old.key);
      if (stated == nullptr) {
        map.set(old.key, old);
      } else if (stated->is_map()) {
        keep_unstated(*stated, old.children);
      }
    }
  }

  // Turns values that equal the saved globals back into references, so that a new dropout rate,
  // say, reaches them. Widths stay fixed, since the weights depend on them. Returns the globals
  // concerned.
  std::vector<Node> follow_globals(Node& experiment) const {
    const Node globals = *experiment.find("exp_global");
    std::vector<Node> followed;
    if (const Node* placeholders = globals.find("placeholders")) followed.push_back(*placeholders);
    experiment.walk("", [&](Node& node, const std::string& /*path*/) {
      const ComponentType* type = registry_.find(node.tag);
      for (Node& value : node.children) {
        const ArgInfo* arg = type != nullptr ? type->find_arg(value.key) : nullptr;
        if (arg == nullptr || arg->rules.global.empty() ||
            arg->rules.global == "default_layer_dim") {
          continue;
        }
        const Node* global = globals.find(arg->rules.global);
        if (global == nullptr || !value.is_scalar() || value.text != global->text) continue;
        followed.push_back(*global);
        value.become(Node::ref(arg->rules.default_path(), value.mark));
      }
    });
    return followed;
  }

  void overwrite(const Node& change, const std::string& base) {
    const Node* path = change.is_map() ? change.find("path") : nullptr;
    const Node* value = change.is_map() ? change.find("val") : nullptr;
    if (path == nullptr || value == nullptr || change.children.size() != 2 || path->text.empty()) {
      return diagnostics_.error(change.mark,
                                "an entry of 'overwrite' has exactly 'path' and 'val'");
    }
    const std::optional<std::string> place =
        set_at_path(root_, base, path->text, *value, path->mark, registry_, diagnostics_);
    if (place) visit(*root_.find_path(*place), *place);
  }

  Node& root_;
  const Registry& registry_;
  const Overrides& overrides_;
  Diagnostics& diagnostics_;
  int loaded_ = 0;
};

}  // namespace

void load_serialized(Node& root, const Registry& registry, const Overrides& overrides,
                     Diagnostics& diagnostics) {
  ModelSplicer(root, registry, overrides, diagnostics).visit(root, "");
}

}  // namespace xtrain
