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
  virtual void run(bool overwrite) const = 0;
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
      arg("overwrite", &Args::overwrite, "Make outputs again even if they exist."));

  PreprocRunner(const Args& args, Context& context)
      : tasks_(context.build(args.tasks)), overwrite_(args.overwrite) {}

  void run() const {
    for (const auto& task : tasks_) task->run(overwrite_);
  }

 private:
  std::vector<std::shared_ptr<PreprocTask>> tasks_;
  bool overwrite_;
};

void register_preprocessing(Registry& registry);

}  // namespace xtrain
