#pragma once

#include <string>

namespace xtrain {

struct Failure {
  int status;
  std::string report;  // For standard error. It is empty after a signal.
};

// Of the exception that is being handled.
Failure current_failure();

}  // namespace xtrain
