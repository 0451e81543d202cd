#include "xtrain/base/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "xtrain/base/error.h"

namespace xtrain {
namespace {

std::atomic<int> pending_signal = 0;

void note_signal(int signal) {
  if (pending_signal.exchange(signal) != 0) _exit(128 + signal);
}

void handle_signals_with(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

}  // namespace

DeferredSignals::DeferredSignals() { handle_signals_with(note_signal); }

DeferredSignals::~DeferredSignals() {
  handle_signals_with(SIG_DFL);
  pending_signal = 0;
}

bool stop_requested() { return pending_signal != 0; }

void stop_if_requested() {
  if (stop_requested()) throw Interrupted(pending_signal);
}

}  // namespace xtrain
