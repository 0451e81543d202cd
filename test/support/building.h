#pragma once

#include <memory>
#include <string>

#include "xtrain/config/component.h"
#include "xtrain/config/resolve.h"

namespace xtrain::test {

inline Registry registry_of(std::initializer_list<void (*)(Registry&)> registrations) {
  Registry registry;
  for (const auto add : registrations) add(registry);
  return registry;
}

template <class Interface>
std::shared_ptr<Interface> build(const std::string& yaml, const Registry& registry,
                                 Context context = Context()) {
  return context.build(load_component<Interface>(parse_yaml(yaml), registry));
}

}  // namespace xtrain::test
