#pragma once

#include <string>
#include <vector>

#include "xtrain/starter/new_experiment.h"

namespace xtrain::starter {

constexpr std::string_view kGlobalsOf16Bits =
    "  precision: bfloat16  # Or int16, where that is the faster.\n";

// The published model of --from, and the way to fine-tune it that suits its size and this machine.
class StartingPoint {
 public:
  // Downloads the model if need be. Throws an InputError if it is not one for the task.
  StartingPoint(const Brief& brief, const Say& say);

  // The arguments that all pretrained components share, as lines of YAML.
  std::string arguments(std::string_view indent) const;
  // The learning rate for the adapters, or else for the published weights.
  double rate() const { return rate_; }
  bool uses_lora() const { return uses_lora_; }
  const std::string& summary() const { return summary_; }

 private:
  void add_languages(const Brief& brief);

  std::vector<std::string> arguments_;
  double rate_ = 0;
  bool uses_lora_ = false;
  std::string summary_;
};

// A published model needs a longer trial, since one update may take seconds.
constexpr double kTrialMinutesOfTuning = 0.25;

}  // namespace xtrain::starter
