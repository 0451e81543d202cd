#pragma once

#include <vector>

#include "xtrain/nn/model_weights.h"

namespace xtrain {

class ProcessGroup;

// What an experiment hands to the Runner besides the regimen.
struct RunSetup {
  ModelFiles files;
  Path json_log;
  Random random;
  ParameterGroups groups;
  KeptFiles kept_files;
  std::vector<Named<Stateful>> stateful;  // Every built component that has state.

  std::map<std::string, std::string> varied_settings{};  // What a sweep or !RandomParam chose.
  ProcessGroup* process_group = nullptr;                 // If there are several ranks.
  // How many times further than its limits the run may go, if it is at a rung of a sweep.
  double horizon = 1;
};

}  // namespace xtrain
