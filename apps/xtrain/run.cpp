#include "apps/xtrain/commands.h"
#include "xtrain/base/threads.h"
#include "xtrain/experiment/jobs/run_file.h"
#include "xtrain/experiment/other_ranks.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/store/score_json.h"

namespace xtrain::app {
namespace {

struct RunOptions : ExperimentOptions {
  int threads = 1;
  bool threads_given = false;
  std::string device = "cpu";
  std::optional<int> jobs;
  bool profile = false;
  bool json = false;
  XnmtFlags xnmt;

  int threads_of_each(int processes) const {
    return threads_given ? threads : default_thread_count(processes);
  }
};

// It is one line, and the last, since a task may have printed its outputs before it.
std::string outcome_as_json(std::span<const CheckedExperiment> experiments,
                            const FileOutcome& outcome) {
  Json runs = Json::array();
  for (size_t i = 0; const Results& results : outcome.results) {
    runs.push_back(
        {{"name", results.name},
         {"model_file",
          absolute(experiments[i++].args.globals().model_file.path).lexically_normal().string()},
         {"status", results.status},
         {"failure", results.status != 0 ? Json(results.failure) : Json()},
         {"updates", results.updates},
         {"dev_score", results.dev_score ? Json(*results.dev_score) : Json()},
         {"scores", scores_as_json(results.scores)}});
  }
  return json_text(runs);
}

void run_experiments(const RunOptions& options, const Registry& registry, Ranks* ranks) {
  if (ranks != nullptr && options.jobs) {
    throw InputError("--jobs cannot be used on several ranks, which all work on one run at a time");
  }
  const std::vector<CheckedExperiment> experiments = options.load(registry);
  const int processes = ranks != nullptr
                            ? ranks->cpu_sharers()
                            : std::min<int>(options.jobs.value_or(1), std::ssize(experiments));
  const auto start_process = [&, threads = options.threads_of_each(processes)](int place) {
    start_runtime(threads);
    choose_device(options.device, place);
  };
  const FileOutcome outcome =
      run_file(experiments, {registry, options.jobs, start_process, ranks, options.profile},
               options.request.overwrite);
  standard_output().write(options.json ? outcome_as_json(experiments, outcome) : outcome.tables);
  if (outcome.status != 0) throw CLI::RuntimeError(outcome.status);
}

void run_on_any_ranks(const RunOptions& options, const Registry& registry) {
  const std::unique_ptr<Ranks> ranks = join_ranks();
  if (!ranks) return run_experiments(options, registry, nullptr);
  if (ranks->rank() > 0) {
    start_runtime(options.threads_of_each(ranks->cpu_sharers()));
    choose_device(options.device, ranks->local_rank());
    return serve_rank_zero(*ranks, registry);
  }
  try {
    run_experiments(options, registry, ranks.get());
  } catch (...) {
    dismiss_ranks(*ranks);
    throw;
  }
  dismiss_ranks(*ranks);
}

}  // namespace

void add_run(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand("run",
                                          "Run a file's experiments: continue unfinished ones, "
                                          "report finished ones. The word `run` may be left out");
  options->add_to(command);
  add_threads_option(command, options->threads);
  add_device_option(command, options->device);
  command
      .add_option("--jobs", options->jobs,
                  "Run so many experiments at a time, each in its own process, with the CPUs "
                  "divided among them")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--overwrite", options->request.overwrite,
                   "Discard earlier runs and start again, replacing whatever is at their outputs");
  command.add_flag("--profile", options->profile, "Print where each run's time went");
  command.add_flag("--json", options->json,
                   "End with the results as a line of JSON, instead of a table");
  options->xnmt.add_to(command);
  command.callback([options, &registry, &command] {
    options->xnmt.apply(options->request);
    if (options->xnmt.gpu) options->device = "cuda";
    options->threads_given = command.count("--threads") > 0;
    run_on_any_ranks(*options, registry);
  });
}

}  // namespace xtrain::app
