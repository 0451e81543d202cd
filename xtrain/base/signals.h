#pragma once

namespace xtrain {

// Makes SIGINT and SIGTERM end the process at once, with status 128 + n. That is safe wherever
// nothing is unsaved, since every file is replaced in one step.
void exit_on_signals();

// While it lives, a first signal only asks to stop; a second one ends the process.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};
// For a forked process, which inherits deferred signals without the DeferredSignals object.
void stop_deferring_signals();

bool stop_requested();

// Throws Interrupted if a stop was asked for. Long loops call it.
void stop_if_requested();

}  // namespace xtrain
