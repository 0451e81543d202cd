#include "xtrain/base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/signals.h"

namespace xtrain {
namespace {

std::vector<std::string> environment_with(const BackgroundCommand::Variables& variables) {
  std::vector<std::string> entries;
  for (char* const* inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string entry = *inherited;
    if (!variables.contains(entry.substr(0, entry.find('=')))) entries.push_back(entry);
  }
  for (const auto& [name, value] : variables) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

}  // namespace

BackgroundCommand::BackgroundCommand(const std::string& command, const Variables& variables,
                                     const File* output) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Error("cannot make a pipe: {}", system_error_text());
  }
  const File watched_end(ends[0], {});
  lifeline_ = File(ends[1], {});

  // A watcher reads the pipe, which closes however we die, and then kills the process group.
  const char* script = R"((read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec sh -c "$1" 3<&-)";
  const std::array<const char*, 6> arguments{"sh", "-c", script, "sh", command.c_str(), nullptr};
  std::vector<std::string> entries = environment_with(variables);
  std::vector<char*> environment(entries.size() + 1);
  for (size_t i = 0; i < entries.size(); ++i) environment[i] = entries[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // This comes first, since the output's descriptor may be 3.
  posix_spawn_file_actions_adddup2(
      &actions, output != nullptr ? output->descriptor() : STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, watched_end.descriptor(), 3);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&pid_, "/bin/sh", &actions, &attributes,
                                const_cast<char* const*>(arguments.data()), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw Error("cannot start '{}': {}", command, system_error_text());
  }
}

BackgroundCommand::~BackgroundCommand() {
  if (status_) return;
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::optional<int> BackgroundCommand::poll() {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_;
}

int BackgroundCommand::wait() {
  while (true) {
    if (const std::optional<int> status = poll()) return *status;
    stop_if_requested();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace xtrain
