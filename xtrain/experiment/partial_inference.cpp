#include "xtrain/experiment/partial_inference.h"

#include <algorithm>
#include <array>

#include "xtrain/config/arguments.h"
#include "xtrain/config/resolve.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/search/inference.h"

namespace xtrain {
namespace {

// These arguments say what to do with the model, not how it searches, and are not inherited.
constexpr std::array<std::string_view, 4> kNotInherited{"mode", "ref_file", "reporter",
                                                        "write_scores"};

void inherit(Node& own, const Node& base, const Node& root) {
  // A search strategy inherits even from one of another kind, since they share length limits.
  const bool is_alike = own.tag == base.tag || own.key == "search_strategy";
  if (own.tag.empty() || !is_alike || own.is_ref()) return;
  for (Node& value : own.children) {
    const Node* inherited = base.find(value.key);
    if (inherited == nullptr || std::ranges::count(kNotInherited, value.key) > 0) continue;
    if (value.defaulted) {
      value.become(*inherited);
      value.defaulted = true;
    } else if (const Node* target = follow_ref(root, inherited)) {
      inherit(value, *target, root);
    }
  }
}

// The `inference` that a model would have if the config left it out.
Node default_inference(const ArgInfo& arg, const Mark& mark, const Registry& registry) {
  Node usual = arg.default_value;
  fill_defaults(usual, registry);
  usual.move_marks_to(mark);
  Diagnostics ignored;
  link_refs(usual, ignored);
  return usual;
}

void take_stored(Node& own, const Node& stored, bool is_affected, const Registry& registry) {
  if (own.tag != stored.tag || own.is_ref()) return;
  const ComponentType* type = registry.find(own.tag);
  is_affected =
      is_affected ||
      (type != nullptr && (type->serves_as(Inference::kind) || type->serves_as(Evaluator::kind)));
  const std::vector<std::string> names = own.child_names();
  for (size_t i = 0; i < names.size(); ++i) {
    Node& value = own.children[i];
    const Node* before = stored.find(names[i]);
    if (before == nullptr) continue;
    const ArgInfo* arg = type != nullptr ? type->find_arg(names[i]) : nullptr;
    const bool is_inference = arg != nullptr && arg->type.interface == Inference::kind;
    if (!value.defaulted || !(is_affected || is_inference)) {
      take_stored(value, *before, is_affected, registry);
    } else if (arg != nullptr && arg->type.kind != ValueType::Kind::file &&
               !arg->rules.is_command && arg->type.interface != "reporter" && !before->is_null()) {
      const Mark mark = value.mark;
      value.become(*before);
      value.move_marks_to(mark);
    }
  }
}

}  // namespace

void complete_partial_inferences(Node& config, const Registry& registry,
                                 const SavedForm& saved_form) {
  const auto complete =
      [&](const std::function<const Node*(const Node&, const ArgInfo&)>& base_of) {
        for_each_argument(config, registry, [&](Node& owner, const ArgInfo& arg, Node& value) {
          if (arg.type.interface != Inference::kind || value.defaulted) return;
          const Node* base = follow_ref(config, base_of(owner, arg));
          if (base != nullptr && base != &value) inherit(value, Node(*base), config);
        });
      };
  // Each step builds on the one before: a model inherits from its default and from its saved form,
  // an ensemble from its first member, and a task from its model.
  Node usual;
  complete([&](const Node& owner, const ArgInfo& arg) {
    return &(usual = default_inference(arg, owner.mark, registry));
  });
  complete([&](const Node& owner, const ArgInfo& /*arg*/) -> const Node* {
    const Node* saved = saved_form(owner);
    if (saved == nullptr || saved->find("inference") == nullptr) return nullptr;
    usual = *saved->find("inference");
    // Drop references, whose paths belong to the saved config.
    usual.walk("", [](Node& node, const std::string& /*path*/) {
      std::erase_if(node.children, [](const Node& value) { return value.is_ref(); });
    });
    fill_defaults(usual, registry);
    return usual.is_ref() ? nullptr : &usual;
  });
  for (const char* path : {"models.0", "model"}) {
    complete([&](const Node& owner, const ArgInfo& /*arg*/) {
      const Node* model = follow_ref(config, owner.find_path(path));
      return model != nullptr ? model->find("inference") : nullptr;
    });
  }
}

void keep_stored_defaults(Node& config, const Node& stored, const Registry& registry) {
  take_stored(config, stored, false, registry);
}

}  // namespace xtrain
