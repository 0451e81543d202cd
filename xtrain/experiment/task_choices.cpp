#include "xtrain/experiment/task_choices.h"

#include <algorithm>

namespace xtrain {

std::vector<std::string> task_choices(const Node& tasks) {
  std::vector<std::string> names;
  for (const Node& task : tasks.children)
    names.push_back(task.find("name") != nullptr ? task.find("name")->text : "");
  std::vector<std::string> choices;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool is_named = !names[i].empty() && std::ranges::count(names, names[i]) == 1;
    choices.push_back(is_named ? names[i] : std::to_string(i));
  }
  return choices;
}

}  // namespace xtrain
