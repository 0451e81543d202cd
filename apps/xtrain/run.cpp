#include "apps/xtrain/commands.h"
#include "xtrain/base/threads.h"
#include "xtrain/experiment/run_file.h"

namespace xtrain::app {

void add_run(CLI::App& app, const Registry& registry) {
  struct Options : ExperimentOptions {
    int threads = 1;
    std::optional<int> jobs;
    XnmtFlags xnmt;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("run",
                                          "Run a file's experiments: continue unfinished ones, "
                                          "report finished ones. The word `run` may be left out");
  options->add_to(command);
  add_threads_option(command, options->threads);
  command
      .add_option("--jobs", options->jobs,
                  "Run so many experiments at a time, each in its own process, with the CPUs "
                  "divided among them")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--overwrite", options->request.overwrite,
                   "Discard earlier runs and start again");
  options->xnmt.add_to(command);
  command.callback([options, &registry, &command] {
    options->xnmt.apply(options->request);
    const std::vector<CheckedExperiment> experiments = options->load(registry);
    const int at_once =
        static_cast<int>(std::min<size_t>(options->jobs.value_or(1), experiments.size()));
    const int threads =
        command.count("--threads") > 0 ? options->threads : std::max(1, thread_count() / at_once);
    const FileOutcome outcome =
        run_file(experiments, {registry, options->jobs, threads}, options->request.overwrite);
    standard_output().write(outcome.tables);
    if (outcome.status != 0) throw CLI::RuntimeError(outcome.status);
  });
}

}  // namespace xtrain::app
