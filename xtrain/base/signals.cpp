#include "xtrain/base/signals.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "xtrain/base/error.h"

namespace xtrain {
namespace {

std::atomic<bool> deferring_signals = false;
std::atomic<int> pending_signal = 0;

void note_signal(int signal) {
  if (!deferring_signals || pending_signal.exchange(signal) != 0) _exit(128 + signal);
}

}  // namespace

void exit_on_signals() {
  std::signal(SIGINT, note_signal);
  std::signal(SIGTERM, note_signal);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past `ulimit -f` then fails as on a full disk.
}

DeferredSignals::DeferredSignals() { deferring_signals = true; }

DeferredSignals::~DeferredSignals() { stop_deferring_signals(); }

void stop_deferring_signals() { deferring_signals = false; }

bool stop_requested() { return pending_signal != 0; }

void stop_if_requested() {
  if (stop_requested()) throw Interrupted(pending_signal);
}

}  // namespace xtrain
