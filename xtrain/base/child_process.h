#pragma once

#include <sys/types.h>
#include <functional>
#include <optional>
#include <string>
#include <vector>
#include "xtrain/base/files.h"

namespace xtrain {

// A forked process that does some work, and whose standard error is read here. It dies with this
// object or this process. No other thread may be running when one is made.
class ChildProcess {
 public:
  // `work` returns the exit status, and must not throw.
  explicit ChildProcess(const std::function<int()>& work);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // The exit status (128 + n after signal n), or nothing while it runs.
  std::optional<int> poll();
  // The whole lines that it has written since the last call; once it has ended, the rest too.
  std::vector<std::string> new_lines();
  // Asks the child to stop. Only the first call sends the signal, since a second would end it
  // unsaved.
  void ask_to_stop();

 private:
  File errors_{-1, {}};
  std::string unread_;
  pid_t pid_;
  std::optional<int> status_;
  bool asked_ = false;
};

// A lock among a process and its ChildProcesses: only one of them holds a ProcessLock at a time.
class ProcessLock {
 public:
  ProcessLock();
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock();
};

}  // namespace xtrain
