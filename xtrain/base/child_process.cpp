#include "xtrain/base/child_process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <tuple>
#include "xtrain/base/error.h"
#include "xtrain/base/signals.h"

namespace xtrain {
namespace {

// The file that a ProcessLock locks. Children inherit the descriptor, but each process locks for
// itself.
int descriptor_for_turns() {
  static const int kDescriptor = memfd_create("turns", MFD_CLOEXEC);
  return kDescriptor;
}

[[noreturn]] void live_as_child(pid_t parent, int errors, const std::function<int()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  setsid();  // A terminal's Ctrl-C goes to the parent alone, which passes it on.
  dup2(errors, STDERR_FILENO);
  stop_deferring_signals();
  _exit(work());
}

}  // namespace

ChildProcess::ChildProcess(const std::function<int()>& work) {
  std::array<int, 2> ends{};
  if (descriptor_for_turns() < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error("cannot make a pipe: {}", system_error_text());
  errors_ = File(ends[0], {});
  const File written_end(ends[1], {});
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw Error("cannot start a process: {}", system_error_text());
  if (pid_ == 0) live_as_child(parent, ends[1], work);
}

ChildProcess::~ChildProcess() {
  if (status_) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::optional<int> ChildProcess::poll() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_;
}

std::vector<std::string> ChildProcess::new_lines() {
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(errors_.descriptor(), buffer.data(), buffer.size())) > 0;)
    unread_.append(buffer.data(), size);
  if (status_ && !unread_.empty() && unread_.back() != '\n') unread_.push_back('\n');
  std::vector<std::string> lines;
  size_t begin = 0;
  for (size_t end = 0; (end = unread_.find('\n', begin)) != std::string::npos; begin = end + 1) {
    lines.push_back(unread_.substr(begin, end - begin));
  }
  unread_.erase(0, begin);
  return lines;
}

void ChildProcess::ask_to_stop() {
  if (!status_ && !std::exchange(asked_, true)) kill(pid_, SIGTERM);
}

ProcessLock::ProcessLock() {
  while (lockf(descriptor_for_turns(), F_LOCK, 0) != 0) {
    if (errno != EINTR) throw Error("cannot wait for the other runs: {}", system_error_text());
  }
}

ProcessLock::~ProcessLock() { std::ignore = lockf(descriptor_for_turns(), F_ULOCK, 0); }

}  // namespace xtrain
