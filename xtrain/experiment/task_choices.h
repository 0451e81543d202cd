#pragma once

#include <string>
#include <vector>

#include "xtrain/config/node.h"

namespace xtrain {

// What --task calls each of `train.tasks`: its name if no other has it, and else its number.
std::vector<std::string> task_choices(const Node& tasks);

}  // namespace xtrain
