#pragma once

#include "xtrain/config/registry.h"
#include "xtrain/preproc/parallel_corpus.h"

namespace xtrain::starter {

// How fast this machine trains some model.
struct Pace {
  double seconds;  // For an update.
  double pairs;    // In an update.
  double target_tokens;
  double epochs;             // Of the trial's corpus.
  double setup_seconds;      // Before the first update, for the whole corpus.
  bool was_crowded = false;  // Other programs took a share of the CPUs.
};

constexpr double kTrialMinutes = 0.07;

// The parts of an experiment that decide its speed, as YAML. Its corpus is {DATA}/train.src and
// .trg.
struct Sketch {
  std::string tasks;     // Items of preproc.tasks, if any.
  std::string model;     // The value of `model`.
  std::string training;  // Arguments of a !SimpleTrainingRegimen.
  double trial_minutes = kTrialMinutes;
  std::string_view globals{};  // More lines of !ExpGlobal.
};

// An experiment named `trial`, which trains for a few seconds and reports each update.
struct Trial {
  std::string experiment;
  std::map<std::string, std::string> files;  // Those beside it, by name.
  double setup_factor;  // How much longer it takes to set up on the whole corpus.
};

// No two timings agree, but the same request should give the same experiment. So a timing on a
// quiet machine is remembered in the user's cache folder.
Pace measure_pace(const Trial& trial, const Registry& registry);
// The same for a sample of the pairs.
Pace measure_pace(const Sketch& sketch, std::span<const LinePair> pairs, const Registry& registry);

}  // namespace xtrain::starter
