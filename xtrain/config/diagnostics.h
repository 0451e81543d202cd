#pragma once

#include <string>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/config/node.h"

namespace xtrain {

// A whole report of config errors, each already headed by its place.
class ConfigError : public InputError {
 public:
  using InputError::InputError;
};

// Collects every problem of a config, to be shown together.
class Diagnostics {
 public:
  void error(const Mark& mark, std::string message, std::string hint = "");
  void warn(const Mark& mark, std::string message, std::string hint = "");
  // Ends the report with a pointer to `xtrain describe TAG`.
  void recommend_describing(const std::string& tag);

  size_t error_count() const { return error_count_; }

  // All problems in file order, each with its line and a caret.
  std::string report() const;
  // Throws the report as a ConfigError if it holds an error; else prints and forgets the warnings.
  void settle();

 private:
  struct Problem {
    Mark mark;
    bool is_error;
    std::string message;
    std::string hint;
  };

  void add(Problem problem);

  std::vector<Problem> problems_;
  size_t error_count_ = 0;
  std::string tag_to_describe_;
};

}  // namespace xtrain
