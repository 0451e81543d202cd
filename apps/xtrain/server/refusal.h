#pragma once

#include "xtrain/base/error.h"

namespace xtrain::server {

// Ends a request with an HTTP status. A plain InputError ends it with 400.
class Refusal : public Error {
 public:
  template <class... Values>
  Refusal(int status, fmt::format_string<Values...> text, Values&&... values)
      : Error(text, std::forward<Values>(values)...), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

}  // namespace xtrain::server
