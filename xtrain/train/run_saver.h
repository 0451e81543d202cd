#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/base/stopwatch.h"
#include "xtrain/store/state_store.h"

namespace xtrain {

// Saves and restores the state of all parts of a run as one consistent snapshot, in two steps.
//
// mark() copies the small values (counters, data positions) and only refers to the large arrays
// (weights, moments). save() writes the mark to disk. The arrays must not change in between, so
// call forget() before changing them. The small values may move on: a run that is stopped during
// gradient accumulation or evaluation can still save the moment before it.
class RunSaver {
 public:
  explicit RunSaver(const Path& folder) : store_(folder) {}

  // An `optional` part may be missing from the saved state, and then starts afresh.
  void add(std::string name, Stateful& part, bool optional = false);
  bool has(const Stateful& part) const;

  // Restores all parts from disk. Returns false if there is no saved state.
  bool restore();

  void mark();
  void forget() { marked_.reset(); }
  bool has_unsaved_mark() const { return marked_.has_value(); }
  void save();

  double minutes_since_save() const { return since_save_.seconds() / 60; }
  Path files() const { return store_.files(); }

 private:
  struct Part {
    std::string name;
    Stateful* object;
    bool optional;
  };

  void exchange(const State& state) const;

  StateStore store_;
  std::vector<Part> parts_;
  std::optional<StateTable> marked_;
  Stopwatch since_save_;
};

}  // namespace xtrain
