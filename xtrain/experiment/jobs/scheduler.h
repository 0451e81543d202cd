#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/ranks/ranks.h"
#include "xtrain/store/results.h"

namespace xtrain {

struct Scheduler {
  const Registry& registry;
  // So many processes at a time; without it, the experiments run in turn in this one.
  std::optional<int> jobs;
  // Readies the process that is to run an experiment. Jobs that run together differ in `place`.
  std::function<void(int place)> start_process;
  Ranks* ranks = nullptr;  // If there are several, this is the first, and there are no jobs.
  bool profile = false;

  // One that fails does not stop the others, but for those that read what it makes. After a
  // signal, all save their state and Interrupted is thrown.
  std::vector<Results> run(std::span<const CheckedExperiment* const> experiments,
                           bool overwrite) const;
};

}  // namespace xtrain
