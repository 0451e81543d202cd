#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/data/components.h"

namespace xtrain::test {

template <class Interface>
std::shared_ptr<Interface> build_data(const std::string& yaml) {
  static const Registry kRegistry = registry_of({register_data});
  return build<Interface>(yaml, kRegistry);
}

inline std::string yaml_text(const Path& path) { return '"' + path.string() + '"'; }

}  // namespace xtrain::test
