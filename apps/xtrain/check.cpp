#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain::app {

void add_check(CLI::App& app, const Registry& registry) {
  struct Options : ExperimentOptions {
    bool print = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("check", "Report every error in an experiment file, reading no corpus");
  options->add_to(command);
  command.add_flag("--print", options->print, "Show the config with every default written out");
  command.callback([options, &registry] {
    const std::vector<CheckedExperiment> experiments = options->load(registry);
    Node list = Node::list();
    for (const CheckedExperiment& experiment : experiments) {
      list.children.push_back(experiment.config);
    }
    if (options->print) {
      standard_output().write(write_yaml(experiments.size() == 1 ? list.children[0] : list));
    }
    log::info("{}: {}, no errors", options->file, count_of(experiments.size(), "experiment"));
  });
}

}  // namespace xtrain::app
