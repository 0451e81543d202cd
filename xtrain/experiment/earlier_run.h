#pragma once

#include "xtrain/config/compare.h"
#include "xtrain/config/input_record.h"
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/store/results.h"

namespace xtrain {

enum class Start : uint8_t {
  afresh,
  resume,
  evaluate,  // The run is trained and its state is gone; only its scores are out of date.
  report,    // The run is finished.
};

// Whether a run has been started there, and can be continued or reported.
bool holds_run(const ModelFiles& files);
// Whether the run began before xtrain recorded its inputs and outputs.
bool predates_records(const ModelFiles& files);

// Inspects what an earlier run left under an experiment's model_file, and decides whether to start
// afresh, resume, evaluate again or only report. If the experiment cannot continue that run, it
// throws an InputError that suggests --overwrite.
class EarlierRun {
 public:
  using Inputs = std::vector<InputRecord::Entry>;

  // With `overwrite`, any earlier run is ignored. The constructor changes no file.
  EarlierRun(const CheckedExperiment& experiment, const Registry& registry, bool overwrite);

  // Whether the earlier run's weights are kept.
  bool is_continued() const { return (done_ || has_state_) && experiment_.args.train; }
  // Whether the earlier run is finished, with the same settings and input files.
  bool is_up_to_date() const;
  // Whether the raw files are those that its preprocessing read.
  bool has_same_raw_files() const;
  // The outputs that both the earlier run and this experiment name.
  std::vector<Path> outputs() const;
  bool left_no_notes() const;

  // The current checksums of the input files.
  Inputs read_inputs() const;
  // Call it after preprocessing has brought the `inputs` up to date.
  Start decide_start(const Inputs& inputs) const;
  // Throws if a changed limit lies behind the restored run, which is at `step` and `seconds`.
  void expect_limits_ahead(TrainingRegimen& regimen, int64_t step, double seconds) const;
  // Saves the InputRecord. Call it after the model file is saved.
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
  std::vector<Difference> new_limits_;  // Changed limits, including any change to `evaluate`.
};

// Removes what an earlier run left, but for its tokenised corpora.
void clear_earlier_run(const ModelFiles& files, const Path& log_file);

}  // namespace xtrain
