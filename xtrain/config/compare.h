#pragma once

#include <string>
#include <vector>

#include "xtrain/config/component_type.h"

namespace xtrain {

class Registry;

struct Difference {
  std::string path;
  std::string before;
  std::string after;
  Change change;  // What the argument's declaration says of changing it.
};

// Lists the differences between two resolved configs. {EXP} and {EXP_DIR} are compared unexpanded,
// and numbers by value.
std::vector<Difference> compare_configs(const Node& before, const Node& after,
                                        const Registry& registry);

}  // namespace xtrain
