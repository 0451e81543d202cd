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

  // The values that a sweep or !RandomParam chose.
  std::map<std::string, std::string> varied_settings{};
  ProcessGroup* process_group = nullptr;  // Null in a single process.
  // The learning-rate schedule is planned for this multiple of the run's length. It is above 1 at
  // the early rungs of a sweep, from which the run may be promoted.
  double schedule_stretch = 1;
};

}  // namespace xtrain
