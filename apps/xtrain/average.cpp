#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/saved_model.h"

namespace xtrain::app {

void add_average(CLI::App& app) {
  struct Options {
    std::vector<std::string> inputs;
    std::string output;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("average", "Make a model from the mean of checkpoints");
  command
      .add_option("INPUT", options->inputs,
                  "One model, for all its kept checkpoints; or several checkpoint files or models")
      ->required();
  command.add_option("-o,--output", options->output, "The new model file")->required();
  command.callback([options] {
    const size_t count =
        average_models({options->inputs.begin(), options->inputs.end()}, options->output);
    log::info("Saved the mean of {} as {}", count_of(count, "checkpoint"), options->output);
  });
}

}  // namespace xtrain::app
