#pragma once

#include <any>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "xtrain/config/component_type.h"

namespace xtrain {

// An argument that is itself a component. It holds the child's checked arguments;
// `context.build(child)` makes the object. A default is YAML, so that it resolves like any other:
//
//   Child<Batcher> batcher{"!SrcBatcher {batch_size: 32}"};
template <class Interface>
class Child {
 public:
  Child() = default;
  explicit Child(const char* default_yaml) : default_yaml_(default_yaml) {}
  explicit Child(std::shared_ptr<const Blueprint> blueprint) : blueprint_(std::move(blueprint)) {}

  static Child from_draft(std::shared_ptr<const Node> draft) {
    Child child;
    child.draft_ = std::move(draft);
    return child;
  }

  explicit operator bool() const { return blueprint_ != nullptr; }

  std::string_view default_yaml() const { return default_yaml_; }
  const std::shared_ptr<const Node>& draft() const { return draft_; }
  const std::shared_ptr<const Blueprint>& blueprint() const { return blueprint_; }
  std::string_view tag() const { return blueprint_ ? std::string_view(blueprint_->type->tag) : ""; }

  bool has(Trait trait) const { return blueprint_ && blueprint_->traits.contains(trait); }
  // Whether it has the trait, or some part of it has, at any depth.
  bool has_within(Trait trait) const { return blueprint_ && blueprint_->find(trait) != nullptr; }

  // The child's arguments, if it is a `Concrete`.
  template <class Concrete>
  const typename Concrete::Args* args_if() const {
    return blueprint_ ? std::any_cast<typename Concrete::Args>(&blueprint_->args) : nullptr;
  }

 private:
  std::string_view default_yaml_;
  std::shared_ptr<const Node> draft_;
  std::shared_ptr<const Blueprint> blueprint_;
};

}  // namespace xtrain
