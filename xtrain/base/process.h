#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>

#include "xtrain/base/files.h"

namespace xtrain {

// A shell command running in the background. It ends, with all its children, when this object or
// this process does, even by SIGKILL.
class BackgroundCommand {
 public:
  using Variables = std::map<std::string, std::string>;

  // `variables` are added to its environment. Without `output`, it prints to standard error.
  explicit BackgroundCommand(const std::string& command, const Variables& variables = {},
                             const File* output = nullptr);
  BackgroundCommand(const BackgroundCommand&) = delete;
  BackgroundCommand& operator=(const BackgroundCommand&) = delete;
  ~BackgroundCommand();

  // The exit status (128 + n after signal n), or nothing while it runs.
  std::optional<int> poll();
  // Throws Interrupted if a signal asks to stop meanwhile.
  int wait();

 private:
  File lifeline_{-1, {}};
  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace xtrain
