#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>

#include "test/support/toy.h"

namespace xtrain::test {

struct Launch {
  Strings arguments;
  std::string input{};
  Strings environment{};  // NAME=value
  std::optional<size_t> memory_limit{};
  Strings launcher{};  // A command that runs the program.
};

struct Outcome {
  int status;  // Negative if a signal killed it.
  std::string out;
  std::string err;
};

// The real program, running in a folder.
class Program {
 public:
  Program(const Path& folder, const Launch& launch);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  void signal(int number) const;
  // Returns when the program has logged `text`, or has ended.
  void await_log(std::string_view text);
  Outcome wait();

 private:
  bool has_ended(int flags);

  Scratch streams_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// Under mpirun, on this machine.
Launch on_ranks(int count, const Strings& arguments);
// The ranks then leave what signal_rank() needs in their folder.
Launch noting_process_ids(Launch launch);
void signal_rank(const Scratch& folder, int rank, int signal);

// Runs to the end.
Outcome xtrain(const Scratch& folder, const Strings& arguments, const std::string& input = "");

// Runs toy.yaml on one thread, so that tests can run side by side.
Strings toy_command(const Strings& settings = {});

void PrintTo(const Outcome& outcome, std::ostream* out);  // NOLINT(readability-identifier-naming)

// The exit status, and a part of standard error.
testing::Matcher<Outcome> exits(int status, const std::string& logged = "");

}  // namespace xtrain::test
