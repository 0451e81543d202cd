#include "apps/xtrain/commands.h"
#include "xtrain/experiment/run_experiment.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::app {

void add_run(CLI::App& app, const Registry& registry) {
  struct Options : ExperimentOptions {
    int threads = 1;
    XnmtFlags xnmt;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("run",
                                          "Run a file's experiments: continue unfinished ones, "
                                          "report finished ones. The word `run` may be left out");
  options->add_to(command);
  add_threads_option(command, options->threads);
  command.add_flag("--overwrite", options->request.overwrite,
                   "Discard earlier runs and start again");
  options->xnmt.add_to(command);
  command.callback([options, &registry] {
    options->xnmt.apply(options->request);
    const std::vector<CheckedExperiment> experiments = options->load(registry);
    start_runtime(options->threads);
    std::vector<Results> results;
    try {
      for (const CheckedExperiment& experiment : experiments) {
        results.push_back(run_experiment(experiment, registry, options->request.overwrite));
      }
    } catch (...) {
      if (!results.empty()) standard_output().write(format_table(results));
      throw;
    }
    standard_output().write(format_table(results));
  });
}

}  // namespace xtrain::app
