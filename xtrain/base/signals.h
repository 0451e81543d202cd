#pragma once

namespace xtrain {

// While it lives, a first SIGINT or SIGTERM only asks to stop; a second one ends the process.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

bool stop_requested();

// Throws Interrupted if a stop was asked for. Long loops call it.
void stop_if_requested();

}  // namespace xtrain
