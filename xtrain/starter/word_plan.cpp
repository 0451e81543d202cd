#include <algorithm>
#include <cmath>

#include "xtrain/base/strings.h"
#include "xtrain/starter/plan.h"
#include "xtrain/text/unicode.h"

namespace xtrain::starter {
namespace {

constexpr int kMostMembers = 16;  // More would gain little, and make predictions slower.
constexpr size_t kFewExamples = 2000;
// What it costs to predict a word, in words of training.
constexpr double kPredictionCost = 0.8;

struct WordSettings {
  int dim;
  int batch_size;
  double passes;  // That one member needs.
};

WordSettings settings_for(Task task, size_t examples) {
  const auto count = static_cast<double>(examples);
  const double passes = std::max(10.0, (task == Task::g2p ? 1800 : 1500) / std::sqrt(count));
  if (examples < kFewExamples) return {96, 32, passes};
  // Muon's update costs as much as a small batch, and Adam's next to nothing.
  if (examples < 30'000) return {128, task == Task::g2p ? 32 : 64, passes};
  return {256, 128, passes};
}

bool has_spaces_between_phones(const LinePairs& pairs) {
  const auto is_spaced = [](const LinePair& pair) { return split_words(pair.target).size() > 1; };
  return 2 * std::ranges::count_if(pairs, is_spaced) > std::ssize(pairs);
}

Sketch word_sketch(Task task, const LinePairs& train, int members) {
  const WordSettings settings = settings_for(task, train.size());
  const std::string readers =
      task == Task::inflection
          ? R"(  src_reader: !SymbolReader
    train_files: ["{DATA}/train.src", "{DATA}/train.trg"]
    byte_fallback: true  # Letters that training never saw are copied too.
  trg_reader: !Ref model.src_reader
)"
          : fmt::format(R"(  src_reader: !SymbolReader {{train_files: "{{DATA}}/train.src"}}
  trg_reader: !SymbolReader {{train_files: "{{DATA}}/train.trg", symbols: {}}}
)",
                        has_spaces_between_phones(train) ? "phones" : "characters");
  return {"",
          fmt::format(R"(!EditTransducer  # Goes through the word, and copies, skips or writes.
{}  members: {}  # Networks that are trained side by side, and predict together.
  dim: {}
{})",
                      readers, members, settings.dim,
                      task == Task::g2p ? "  encoder_layers: 2\n  dropout: 0.1\n"
                                        : fmt::format("  dropout: {}\n",
                                                      train.size() < kFewExamples ? 0.15 : 0.1)),
          fmt::format(R"(  src_file: "{{DATA}}/train.src"
  trg_file: "{{DATA}}/train.trg"
  batcher: !SentShuffleBatcher {{batch_size: {}}}
  trainer: {}, schedule: !LinearSchedule {{warmup: 0.05}}}}
)",
                      settings.batch_size,
                      task == Task::g2p ? "!AdamTrainer {alpha: 0.006, beta_2: 0.98"
                                        : "!MuonTrainer {alpha: 0.01, newton_schulz_steps: 3")};
}

double prediction_seconds(const Situation& situation, const Pace& pace) {
  const auto words = static_cast<double>(situation.data.dev.size() + situation.scored().size());
  return kPredictionCost * words / pace.pairs * pace.seconds;
}

// Each thread trains a member of its own, so members come in rounds of that many.
int members_in_time(Task task, const Situation& situation) {
  const LinePairs& train = situation.data.train;
  const int round = std::min(situation.threads, kMostMembers);
  const Pace pace = measure_pace(word_sketch(task, train, round), train, situation.registry);
  const double updates =
      settings_for(task, train.size()).passes * static_cast<double>(train.size()) / pace.pairs;
  const double seconds = (updates * pace.seconds) + prediction_seconds(situation, pace);
  const int64_t rounds = std::llround(situation.seconds / seconds);
  return round * static_cast<int>(std::clamp<int64_t>(rounds, 1, kMostMembers / round));
}

}  // namespace

Plan plan_words(Task task, const Situation& situation) {
  const LinePairs& train = situation.data.train;
  const int members = members_in_time(task, situation);
  // The members share some of the work, so they are timed again together.
  const Sketch sketch = word_sketch(task, train, members);
  const Pace pace = measure_pace(sketch, train, situation.registry);
  const double other_seconds = pace.setup_seconds + prediction_seconds(situation, pace);
  const int64_t updates = round_count(situation.updates_in_time(pace.seconds, other_seconds));
  const double words = static_cast<double>(updates) * pace.pairs;
  return {sketch, updates,
          // The rate falls to zero, so the end is best, and a small dev set could only mislead.
          round_count(1.2 * words),
          fmt::format(R"(    - !AccuracyEvalTask
      eval_metrics: {}
      src_file: "{{DATA}}/dev.src"
      ref_file: "{{DATA}}/dev.trg")",
                      kWordAccuracy),
          std::string(kWordAccuracy),
          fmt::format("an edit transducer with {} of width {}, for {:.3g} passes over the corpus",
                      count_of(members, "member"), settings_for(task, train.size()).dim,
                      words / static_cast<double>(train.size())),
          other_seconds + (static_cast<double>(updates) * pace.seconds), pace};
}

}  // namespace xtrain::starter
