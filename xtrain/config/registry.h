#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "xtrain/config/codec.h"
#include "xtrain/config/component_type.h"
#include "xtrain/config/spec.h"

namespace xtrain {
namespace registration {

struct AnyMember {
  template <class Member>
  operator Member() const;  // NOLINT(google-explicit-constructor): stands for any initialiser.
};

template <class Struct, class... Members>
constexpr size_t count_members() {
  if constexpr (requires { Struct{Members{}..., AnyMember{}}; }) {
    return count_members<Struct, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

// A function that finds a nested struct of arguments inside a component's `Args`.
template <class Args>
using Locator = std::function<Args&(std::any&)>;

template <class Args, class... Rows>
void add_rows(ComponentType& type, const Locator<Args>& locate, const std::tuple<Rows...>& rows);

template <class Args, class Value>
void add_row(ComponentType& type, const Locator<Args>& locate, const Arg<Args, Value>& row) {
  type.args.push_back(
      {row.rules, Codec<Value>::type(), Codec<Value>::write(locate(type.default_args).*row.member),
       [locate, member = row.member](std::any& args, const Node& node, Loader& loader) {
         locate(args).*member = Codec<Value>::read(node, loader);
       },
       [locate, member = row.member](std::any& args) {
         return Codec<Value>::write(locate(args).*member);
       }});
}

template <class Args, class Inner, class Rows>
void add_row(ComponentType& type, const Locator<Args>& locate,
             const Included<Args, Inner, Rows>& row) {
  add_rows<Inner>(
      type,
      [locate, member = row.member](std::any& args) -> Inner& { return locate(args).*member; },
      row.rows);
}

template <class Args, size_t Count>
void add_row(ComponentType& type, const Locator<Args>& /*locate*/, const SharedWidth<Count>& row) {
  type.shared_widths.emplace_back(row.paths.begin(), row.paths.end());
}

template <class Args>
void add_row(ComponentType& type, const Locator<Args>& /*locate*/, const Renamed& row) {
  type.renamed.push_back(row);
}

template <class Args>
void add_row(ComponentType& type, const Locator<Args>& /*locate*/, const Retired& row) {
  type.retired.push_back(row);
}

template <class Args>
void add_row(ComponentType& type, const Locator<Args>& /*locate*/, const Trait& row) {
  type.trait_rules.emplace_back([row](std::any& /*args*/, Traits& traits) { traits.insert(row); });
}

template <class Args, class Condition>
void add_row(ComponentType& type, const Locator<Args>& locate, const TraitIf<Condition>& row) {
  type.trait_rules.emplace_back([locate, row](std::any& args, Traits& traits) {
    if (std::invoke(row.condition, std::as_const(locate(args)))) traits.insert(row.trait);
  });
}

template <class Row>
constexpr size_t kMembersOfRow = requires(Row row) { row.member; } ? 1 : 0;

template <class Args, class... Rows>
void add_rows(ComponentType& type, const Locator<Args>& locate, const std::tuple<Rows...>& rows) {
  static_assert(count_members<Args>() == (kMembersOfRow<Rows> + ... + 0),
                "every member of Args needs one row in spec");
  std::apply([&](const auto&... row) { (add_row(type, locate, row), ...); }, rows);
  if constexpr (requires(const Args& args, Problems& problems) { args.check(problems); }) {
    type.checks.emplace_back(
        [locate](std::any& args, Problems& problems) { locate(args).check(problems); });
  }
}

// Constructs a component from (args, context), from (args) or from nothing, whichever it accepts.
template <class Concrete>
std::shared_ptr<Component> build(const std::any& erased, Context& context) {
  using Args = typename Concrete::Args;
  const Args& args = std::any_cast<const Args&>(erased);
  if constexpr (std::is_constructible_v<Concrete, const Args&, Context&>) {
    return std::make_shared<Concrete>(args, context);
  } else if constexpr (std::is_empty_v<Args>) {
    return std::make_shared<Concrete>();
  } else {
    return std::make_shared<Concrete>(args);
  }
}

// Turns a component's `spec` into its ComponentType. A component may name a second interface that
// it implements as `AlsoA`, and a base class may give all its subclasses a `family_trait`.
template <class Concrete>
ComponentType describe() {
  using Args = typename Concrete::Args;
  using Interface = typename decltype(Concrete::spec)::Interface;
  static_assert(std::is_base_of_v<Interface, Concrete>);
  ComponentType type{.tag = std::string(Concrete::spec.tag),
                     .help = Concrete::spec.help,
                     .interface = Interface::kind,
                     .default_args = Args{},
                     .build = &build<Concrete>};
  if constexpr (requires { Concrete::AlsoA::kind; }) type.second_interface = Concrete::AlsoA::kind;
  const Locator<Args> whole = [](std::any& args) -> Args& { return std::any_cast<Args&>(args); };
  if constexpr (requires { Concrete::family_trait; }) add_row(type, whole, Concrete::family_trait);
  add_rows(type, whole, Concrete::spec.rows);
  return type;
}

}  // namespace registration

// Maps each YAML tag to the declaration of its component. Each folder's register function, and each
// plugin, adds components with add<T>(). Resolving, loading, help and the schema all look tags up
// here. A Registry must outlive the configs that were loaded with it.
class Registry {
 public:
  template <class Concrete>
  void add() {
    add(registration::describe<Concrete>(), typeid(Concrete));
  }

  // Makes the error for a tag say that it is known, but not supported.
  void add_unsupported(const std::string& tag, std::string reason) {
    unsupported_[tag] = std::move(reason);
  }

  // Lets a word stand for a component in a list of them: "chrf++", "join-bpe".
  void add_short_name(const std::string& name, std::string yaml);

  const ComponentType* find(std::string_view tag) const;
  const std::map<std::string, std::string>& unsupported() const { return unsupported_; }
  const Node* find_short_name(std::string_view interface, std::string_view name) const;

  const std::map<std::string, ComponentType, std::less<>>& types() const { return types_; }
  // The tags of one interface, or all tags if `interface` is empty.
  std::vector<std::string> tags(std::string_view interface = "") const;
  std::vector<std::string> short_names(std::string_view interface) const;
  // The roles that any component gives to the arguments in a config path.
  Traits roles_along(std::string_view path) const;

 private:
  void add(ComponentType type, const std::type_info& owner);

  std::map<std::string, ComponentType, std::less<>> types_;
  std::map<std::string, std::string> unsupported_;
  std::multimap<std::string_view, Trait> roles_;                          // By the argument's name.
  std::map<std::pair<std::string_view, std::string>, Node> short_names_;  // By interface and name.
};

}  // namespace xtrain
