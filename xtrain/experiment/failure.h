#pragma once

#include <string>

namespace xtrain {

struct Failure {
  int status;
  std::string report;  // For standard error. It is empty after a signal.
};

// The exit status and message for the exception that is being handled.
Failure current_failure();

}  // namespace xtrain
