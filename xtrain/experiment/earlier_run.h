#pragma once

#include <cstdint>

#include "xtrain/experiment/experiment_file.h"
#include "xtrain/experiment/results.h"

namespace xtrain {

// What an earlier run left under an experiment's model_file means for this one.
enum class Start : uint8_t {
  afresh,
  resume,
  report,  // It is finished.
};

// Throws an InputError, naming --overwrite, if that run cannot be continued with this config.
Start decide_start(const CheckedExperiment& experiment, const Registry& registry);

// A data file or a loaded model that was written after the experiment had finished.
std::optional<Path> input_newer_than_results(const CheckedExperiment& experiment);

// Removes what an earlier run left, but for its tokenised corpora.
void clear_earlier_run(const ModelFiles& files, const Path& log_file);

}  // namespace xtrain
