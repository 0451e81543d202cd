#pragma once

#include "xtrain/preproc/prepare_corpus.h"
#include "xtrain/starter/brief.h"
#include "xtrain/starter/pace.h"

namespace xtrain::starter {

class StartingPoint;

constexpr std::string_view kWordAccuracy = "!SequenceAccuracyEvaluator {case_sensitive: true}";

// What a plan is made from.
struct Situation {
  const PrepareCorpus::Splits& data;
  double seconds;  // For the whole run.
  int threads;
  const Registry& registry;

  // The set that the final model is scored on.
  const LinePairs& scored() const { return data.test.empty() ? data.dev : data.test; }
  // How many updates fit beside the `other_seconds` of a run. They get a quarter of its time at
  // least.
  double updates_in_time(double update_seconds, double other_seconds) const {
    return std::max(seconds - other_seconds, seconds / 4) / update_seconds;
  }
};

// The model for a task, and how to train and score it.
struct Plan {
  Sketch sketch;
  int64_t updates;
  int64_t sentences_between_checkpoints;
  std::string dev_tasks;  // Items of a YAML list.
  std::string metrics;
  std::string summary;  // For the user.
  double seconds;       // That the run is expected to take.
  Pace pace;
};

Plan plan_translation(const Situation& situation);
// For inflection and pronunciation.
Plan plan_words(Task task, const Situation& situation);

// For any of the three, from a published model.
Plan plan_tuning(Task task, const StartingPoint& start, const Situation& situation);

// Tells the user how long a run takes, and why it may not fit the time that was asked for.
std::string describe_time(int64_t updates, double seconds, double asked_seconds, const Pace& pace);

// To two significant digits, and at least 1.
int64_t round_count(double count);

}  // namespace xtrain::starter
