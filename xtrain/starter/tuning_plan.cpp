#include <algorithm>

#include "xtrain/starter/plan.h"
#include "xtrain/starter/starting_point.h"

namespace xtrain::starter {
namespace {

constexpr int kTuningCheckpoints = 3;
constexpr int64_t kMostPairsForDevLoss = 300;
constexpr double kMostTuningPasses = 30;
// What it costs to translate a pair, and to find its loss, in pairs of training.
constexpr double kCostOfTranslating = 2;
constexpr double kCostOfLoss = 0.5;

Sketch tuning_sketch(Task task, const StartingPoint& start) {
  const bool translates = task == Task::translation;
  return {"",
          fmt::format(R"(!PretrainedSeq2Seq
{}  label_smoothing: 0.1
  generation_config: false  # The published search was chosen for another task.
  inference: !AutoRegressiveInference
    search_strategy: !BeamSearch {{no_loops: true}}
)",
                      start.arguments("  ")),
          fmt::format(R"(  src_file: "{{DATA}}/train.src"
  trg_file: "{{DATA}}/train.trg"
  batcher: !TokenBatcher {{max_tokens: {}, sort_by_length: false}}
  trainer: !AdamTrainer
    alpha: {}
    beta_2: 0.98
    rescale_grads: 1
    schedule: !LinearSchedule {{warmup: 0.05}}
)",
                      translates ? 768 : 384, start.rate()),
          kTrialMinutesOfTuning, kGlobalsOf16Bits};
}

}  // namespace

Plan plan_tuning(Task task, const StartingPoint& start, const Situation& situation) {
  const LinePairs& train = situation.data.train;
  const Sketch sketch = tuning_sketch(task, start);
  const Pace pace = measure_pace(sketch, train, situation.registry);
  const int64_t dev_pairs = std::min(kMostPairsForDevLoss, std::ssize(situation.data.dev));
  const double scoring = (kCostOfTranslating * static_cast<double>(situation.scored().size())) +
                         (kCostOfLoss * kTuningCheckpoints * static_cast<double>(dev_pairs));
  const double other_seconds = pace.setup_seconds + (scoring / pace.pairs * pace.seconds);
  const double updates_in_a_pass = static_cast<double>(train.size()) / pace.pairs;
  const int64_t updates =
      round_count(std::min(situation.updates_in_time(pace.seconds, other_seconds),
                           kMostTuningPasses * updates_in_a_pass));
  return {
      sketch, updates,
      // A little over a share, so that the last falls on the end.
      round_count(1.1 * static_cast<double>(updates) * pace.pairs / kTuningCheckpoints),
      fmt::format(
          R"(    - !LossEvalTask {{src_file: "{{DATA}}/dev.src", ref_file: "{{DATA}}/dev.trg", max_num_sents: {}}})",
          dev_pairs),
      task == Task::translation ? "chrf,sacrebleu" : std::string(kWordAccuracy),
      fmt::format("{}, for {:.3g} passes over the corpus", start.summary(),
                  static_cast<double>(updates) / updates_in_a_pass),
      other_seconds + (static_cast<double>(updates) * pace.seconds), pace};
}

}  // namespace xtrain::starter
