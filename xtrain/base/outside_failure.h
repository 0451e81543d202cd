#pragma once

#include "xtrain/base/error.h"

namespace xtrain {

// A disk or a command failed. Unlike other errors of a dev task, it says nothing about the model,
// and so must stop the run rather than count as a bad score.
class OutsideFailure : public Error {
 public:
  using Error::Error;
};

}  // namespace xtrain
