#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <tuple>

#include "xtrain/config/component_type.h"

namespace xtrain {

// One argument: a member of `Args`, with its name, help and rules.
template <class Args, class Value>
struct Arg {
  Value Args::* member;
  ArgRules rules;

  constexpr Arg required() const { return with(&ArgRules::required, true); }
  constexpr Arg for_new_model() const { return with(&ArgRules::for_new_model, true); }
  constexpr Arg command() const { return with(&ArgRules::is_command, true); }
  constexpr Arg may_change(Change change = Change::harmless) const {
    return with(&ArgRules::change, change);
  }
  constexpr Arg or_global(std::string_view name) const { return with(&ArgRules::global, name); }
  constexpr Arg or_ref(std::string_view path) const { return with(&ArgRules::ref, path); }
  constexpr Arg role(Trait trait) const { return with(&ArgRules::role, trait); }
  constexpr Arg made_from(std::string_view names) const {
    return with(&ArgRules::made_from, names);
  }
  constexpr Arg shared_by(std::string_view name) const { return with(&ArgRules::shared_by, name); }
  constexpr Arg at_least(double bound) const { return with(&ArgRules::at_least, bound); }
  constexpr Arg above(double bound) const { return with(&ArgRules::above, bound); }
  constexpr Arg at_most(double bound) const { return with(&ArgRules::at_most, bound); }
  constexpr Arg below(double bound) const { return with(&ArgRules::below, bound); }

 private:
  template <class Rule, class Setting>
  constexpr Arg with(Rule ArgRules::* rule, Setting setting) const {
    Arg changed = *this;
    changed.rules.*rule = Rule(setting);
    return changed;
  }
};

template <class Args, class Value>
constexpr Arg<Args, Value> arg(std::string_view name, Value Args::* member, std::string_view help) {
  return {member, {.name = name, .help = help}};
}

// A member that is a struct of further arguments, which several components have in common.
template <class Args, class Inner, class Rows>
struct Included {
  Inner Args::* member;
  Rows rows;
};

template <class Args, class Inner, class Rows>
constexpr Included<Args, Inner, Rows> include(Inner Args::* member, Rows rows) {
  return {member, rows};
}

// Paths, from this component, of arguments that must agree: one written value fills them all.
template <size_t Count>
struct SharedWidth {
  std::array<std::string_view, Count> paths;
};

template <class... Paths>
constexpr SharedWidth<sizeof...(Paths)> shared_width(Paths... paths) {
  return {{paths...}};
}

// A trait that depends on the arguments. `condition` is a bool member of `Args`, or a method of it.
template <class Condition>
struct TraitIf {
  Trait trait;
  Condition condition;
};

template <class Condition>
constexpr TraitIf<Condition> trait_if(Trait trait, Condition condition) {
  return {trait, condition};
}

template <class Base, class... Rows>
struct Spec {
  using Interface = Base;

  std::string_view tag;
  std::string_view help;
  std::tuple<Rows...> rows;
};

template <class Interface, class... Rows>
constexpr Spec<Interface, Rows...> component(std::string_view tag, std::string_view help,
                                             Rows... rows) {
  return {tag, help, {rows...}};
}

}  // namespace xtrain
