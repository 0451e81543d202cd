#pragma once

#include "xtrain/base/outputs.h"
#include "xtrain/experiment/earlier_run.h"

namespace xtrain {

// Puts the outputs of one run under the rule of base/outputs.h, for as long as it lives.
class RunOutputs {
 public:
  // Throws an InputError if the run would replace a file that is not its own.
  RunOutputs(const CheckedExperiment& experiment, const EarlierRun& earlier, bool overwrite);

  void claim_model_and_logs() const;
  // At the end: notes the outputs that a plugin's components wrote in their own way.
  void note_the_rest() const;

 private:
  OutputScope scope_;
  std::vector<Path> model_and_logs_;
  std::vector<Path> others_;
};

}  // namespace xtrain
