#pragma once

#include "xtrain/config/compare.h"
#include "xtrain/config/input_record.h"
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/store/results.h"

namespace xtrain {

enum class Start : uint8_t {
  afresh,
  resume,
  evaluate,  // It is trained and its state is gone; only its scores are out of date.
  report,    // It is finished.
};

// Whether a run has been started there, and can be continued or reported.
bool holds_run(const ModelFiles& files);
// Whether that run began before xtrain recorded its inputs and outputs.
bool predates_records(const ModelFiles& files);

// What an earlier run left under an experiment's model_file, and what that means for this one.
// Whatever cannot go on from it is an InputError that names --overwrite.
class EarlierRun {
 public:
  using Inputs = std::vector<InputRecord::Entry>;

  // With `overwrite`, it is as if there were none. It changes nothing.
  EarlierRun(const CheckedExperiment& experiment, const Registry& registry, bool overwrite);

  // Whether its weights are kept.
  bool is_continued() const { return (done_ || has_state_) && experiment_.args.train; }
  // Whether it is finished, with these settings and these files.
  bool is_up_to_date() const;
  // Whether the raw files are those that its preprocessing read.
  bool has_same_raw_files() const;
  // The outputs that it named just as this experiment does.
  std::vector<Path> outputs() const;
  bool left_no_notes() const;

  // The content of the inputs as they are now.
  Inputs read_inputs() const;
  // Once preprocessing has brought the `inputs` up to date.
  Start decide_start(const Inputs& inputs) const;
  // Once the state is restored, with the run at that update and time.
  void expect_limits_ahead(TrainingRegimen& regimen, int64_t step, double seconds) const;
  // Once the model file is saved.
  void save_record(Inputs inputs, Start start) const;

 private:
  void compare_settings(const Registry& registry);
  std::vector<const NamedFile*> changed_files(const Inputs& inputs) const;
  void expect_no_effect_on_training(const NamedFile& changed) const;

  const CheckedExperiment& experiment_;
  ModelFiles files_;
  bool done_ = false;
  bool has_state_ = false;
  std::optional<Node> stored_;
  std::optional<InputRecord> record_;
  std::vector<Difference> new_limits_;  // A change to `evaluate` counts as one.
};

// Removes what an earlier run left, but for its tokenised corpora.
void clear_earlier_run(const ModelFiles& files, const Path& log_file);

}  // namespace xtrain
