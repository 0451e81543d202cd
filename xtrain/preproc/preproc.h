#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "xtrain/config/component.h"

namespace xtrain {

// Makes files before the model is built.
class PreprocTask : public Component {
 public:
  static constexpr std::string_view kind = "preprocessing task";

  // Outputs that exist are kept, unless `overwrite`.
  // The experiment removes those that are out of date beforehand.
  virtual void run(bool overwrite) const = 0;

  // The files that it makes for one of its outputs, which may be a folder.
  virtual std::vector<Path> files_of(const Path& output) const { return {output}; }
  // Whether it tells by itself which outputs are out of date.
  virtual bool keeps_its_own_notes() const { return false; }
};

class PreprocRunner final : public Component {
 public:
  static constexpr std::string_view kind = "preprocessor";

  struct Args {
    std::vector<Child<PreprocTask>> tasks{};
    bool overwrite = false;
  };

  static constexpr auto spec = component<PreprocRunner>(
      "PreprocRunner", "Runs preprocessing tasks in order, before anything is read.",
      arg("tasks", &Args::tasks, "The tasks."),
      arg("overwrite", &Args::overwrite, "Make all outputs again, replacing whatever is there."));

  explicit PreprocRunner(Args args) : settings(std::move(args)) {}

  Args settings;
};

void register_preprocessing(Registry& registry);

}  // namespace xtrain
