#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/ranks/ranks.h"
#include "xtrain/store/results.h"

namespace xtrain {

// Runs a list of experiments, either in turn in this process or in parallel child processes (jobs).
// An experiment waits for the earlier ones whose outputs it reads or whose files it would replace.
struct Scheduler {
  const Registry& registry;
  // How many child processes run at a time. Without it, experiments run in turn in this process.
  std::optional<int> jobs;
  // Sets up the process that will run an experiment. Concurrent jobs get different `place` numbers.
  std::function<void(int place)> start_process;
  Ranks* ranks = nullptr;  // Set on rank 0 of several ranks, which rules out jobs.
  bool profile = false;

  // Runs the experiments. A failure stops only those that read the failed one's outputs. After a
  // signal, all save their state and Interrupted is thrown.
  std::vector<Results> run(std::span<const CheckedExperiment* const> experiments,
                           bool overwrite) const;
};

}  // namespace xtrain
