#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "xtrain/base/state.h"
#include "xtrain/base/tallies.h"
#include "xtrain/config/component.h"

namespace xtrain {

struct Checkpoint;

// Where training stands. Every event carries it.
struct Progress {
  int64_t step = 0;   // Updates made.
  int64_t epoch = 0;  // The current one, from 1.
  std::optional<int64_t> last_epoch;
  int64_t sentences = 0;                // Seen so far in this epoch.
  int64_t epoch_size = 0;               // The epoch's total, in the same unit.
  double rate = 0;                      // The learning rate of the latest update.
  double seconds = 0;                   // Since the run began, less the time that it was stopped.
  std::string_view unit = "sentences";  // What the epoch is counted in, if a regimen has its own.

  double epochs() const {
    return epoch == 0 ? 0
                      : static_cast<double>(epoch - 1) +
                            (static_cast<double>(sentences) / static_cast<double>(epoch_size));
  }
};

// The loss and counts of one batch, or their sums over several.
struct BatchStats {
  double loss = 0;  // Summed over tokens.
  int64_t sentences = 0;
  int64_t src_tokens = 0;  // Both token counts include </s>.
  int64_t trg_tokens = 0;
  Tallies tallies{};  // The model's own statistics and, with several tasks, each one's loss.

  BatchStats& operator+=(const BatchStats& other) {
    loss += other.loss;
    sentences += other.sentences;
    src_tokens += other.src_tokens;
    trg_tokens += other.trg_tokens;
    tallies += other.tallies;
    return *this;
  }

  void exchange(const State& state) {
    state.field("loss", loss);
    state.field("sentences", sentences);
    state.field("src_tokens", src_tokens);
    state.field("trg_tokens", trg_tokens);
    tallies.exchange(state.within("tallies"));
  }
};

struct UpdateStats {
  BatchStats batches;
  double seconds = 0;  // Time for data, forward pass, backward pass and update.
  double gradient_norm = 0;
  bool skipped = false;
};

// The reducers' results, by name.
using EpochResults = std::map<std::string, double>;

// Traits of the default timer and progress bar. An attachment in the config with the same trait
// replaces the default one.
constexpr Trait kTimesEpochs{"times epochs"};
constexpr Trait kShowsProgress{"shows progress"};

// A callback for training events, such as a logger or a timer. The order of events is
//
//   started; { epoch_started; { batch_done }; epoch_finished }; finished
//
// with `updated` after each accumulation window, then any `checkpointed` and `decayed`.
class Attachment : public Component, public Stateful {
 public:
  static constexpr std::string_view kind = "attachment";

  virtual void started(const Progress& /*progress*/) {}
  // `resumed`: the epoch began before the run was stopped, and saved state is in place.
  virtual void epoch_started(const Progress& /*progress*/, bool /*resumed*/) {}
  virtual void batch_done(const Progress& /*progress*/, const BatchStats& /*batch*/) {}
  virtual void updated(const Progress& /*progress*/, const UpdateStats& /*update*/) {}
  // Adds to the epoch's results. It is called before any attachment's epoch_finished.
  virtual void contribute(EpochResults& /*results*/) const {}
  virtual void epoch_finished(const Progress& /*progress*/, const EpochResults& /*results*/) {}
  virtual void checkpointed(const Progress& /*progress*/, const Checkpoint& /*checkpoint*/) {}
  virtual void decayed(const Progress& /*progress*/, double /*factor*/, bool /*restarted*/) {}
  // Called before the run's state is saved, to sync any files that the state refers to.
  virtual void saving() {}
  virtual void finished(const Progress& /*progress*/) {}

  void exchange(const State& /*state*/) override {}
};

}  // namespace xtrain
