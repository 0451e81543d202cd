// Preloaded into the program by tests. It counts the steps that change files whose path contains
// FAULT_PATH, and at step number FAULT_STEP it does what FAULT says: "kill" the process, or make
// the disk "full" from then on. Of a run of writes to one file, the first two are steps, and a
// fault lets half of the bytes through.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string path_of(int descriptor) {
  std::error_code none;
  return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), none);
}

bool fault_is_due(const std::string& action, const std::string& path) {
  static std::string last;
  static int repeats = 0;
  static int steps = 0;
  if (path.find(setting("FAULT_PATH")) == std::string::npos) return false;
  repeats = action + path == last ? repeats + 1 : 0;
  last = action + path;
  if (repeats < 2) ++steps;
  return steps >= std::stoi(setting("FAULT_STEP"));
}

void kill_if_asked() {
  if (setting("FAULT") == "kill") raise(SIGKILL);
}

template <class Result, class... Arguments>
Result real(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <class... Arguments>
int step(const char* name, const std::string& path, Arguments... arguments) {
  if (fault_is_due(name, path)) kill_if_asked();
  return real<int>(name, arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t size) {
  if (!fault_is_due("write", path_of(descriptor))) {
    return real<ssize_t>("write", descriptor, bytes, size);
  }
  real<ssize_t>("write", descriptor, bytes, size / 2);
  kill_if_asked();
  errno = ENOSPC;
  return -1;
}

int fsync(int descriptor) { return step("fsync", path_of(descriptor), descriptor); }
int rename(const char* from, const char* to) noexcept { return step("rename", to, from, to); }
int link(const char* from, const char* to) noexcept { return step("link", to, from, to); }
int remove(const char* path) noexcept { return step("remove", path, path); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
