#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace xtrain {

// The run failed. The program prints the message and exits with status 1.
class Error : public std::runtime_error {
 public:
  template <class... Values>
  explicit Error(fmt::format_string<Values...> text, Values&&... values)
      : std::runtime_error(fmt::format(text, std::forward<Values>(values)...)) {}

  virtual int exit_status() const { return 1; }
};

// Bad usage, config or data: something that the user can mend.
class InputError : public Error {
 public:
  using Error::Error;

  int exit_status() const override { return 2; }
};

// A signal asked the run to stop. It is no Error, so that nothing mistakes it for a failure.
class Interrupted : public std::exception {
 public:
  explicit Interrupted(int signal) : signal_(signal) {}

  const char* what() const noexcept override { return "interrupted"; }
  int exit_status() const { return 128 + signal_; }

 private:
  int signal_;
};

}  // namespace xtrain
