#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/base/stopwatch.h"
#include "xtrain/store/state_store.h"

namespace xtrain {

// Saves a run's parts as one state, and only at moments when they agree with each other.
//
// Between mark() and forget() the arrays (weights, moments) stay as they are, while counters and
// data positions move on through an accumulation window or an evaluation. A mark copies those small
// values, so a run that is stopped in the middle of either can still save the moment before it.
class RunSaver {
 public:
  explicit RunSaver(const Path& folder) : store_(folder) {}

  // An `optional` part may be missing from the saved state, and then starts afresh.
  void add(std::string name, Stateful& part, bool optional = false);
  bool has(const Stateful& part) const;

  // False for a new run.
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
