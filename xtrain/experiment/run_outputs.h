#pragma once

#include "xtrain/base/outputs.h"
#include "xtrain/experiment/earlier_run.h"

namespace xtrain {

// Applies the overwrite protection of base/outputs.h to one run's outputs while this object lives.
class RunOutputs {
 public:
  // Throws an InputError if the run would replace a file that is not its own.
  RunOutputs(const CheckedExperiment& experiment, const EarlierRun& earlier, bool overwrite);

  void claim_model_and_logs() const;
  // Called at the end of the run: writes notes for outputs that plugins wrote directly.
  void note_the_rest() const;

 private:
  OutputScope scope_;
  std::vector<Path> model_and_logs_;
  std::vector<Path> others_;
};

}  // namespace xtrain
