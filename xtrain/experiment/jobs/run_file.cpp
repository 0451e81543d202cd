#include "xtrain/experiment/jobs/run_file.h"

#include <algorithm>
#include "xtrain/base/log.h"
#include "xtrain/base/outputs.h"
#include "xtrain/experiment/earlier_run.h"
#include "xtrain/experiment/jobs/halving.h"
#include "xtrain/experiment/jobs/sweep_table.h"
#include "xtrain/text/line_writer.h"

namespace xtrain {
namespace {

bool halves(const CheckedExperiment& experiment) {
  return experiment.sweep && !experiment.sweep->rules->rungs.empty();
}

// How many experiments at the start of `rest` are runs of the same sweep.
size_t length_of_sweep(std::span<const CheckedExperiment> rest) {
  return std::ranges::find_if(rest,
                              [&](const CheckedExperiment& other) {
                                return !other.sweep || other.sweep->rules != rest[0].sweep->rules;
                              }) -
         rest.begin();
}

Path file_of_sweep(const CheckedExperiment& run, std::string_view ending) {
  return with_suffix(run.args.globals().model_file.path.parent_path() / run.sweep->sweep, ending);
}

OutputScope::Writer writer_of_table(std::span<const CheckedExperiment> runs, bool overwrite) {
  OutputScope::Writer writer{{runs[0].file}, overwrite, file_of_sweep(runs[0], "")};
  for (const NamedFile& input : runs[0].inputs) writer.inputs.push_back(input.path);
  for (const CheckedExperiment& run : runs) {
    const ModelFiles files{run.args.globals().model_file.path};
    writer.resumes |= holds_run(files);
    writer.left_no_notes |= predates_records(files);
  }
  if (writer.resumes) writer.earlier_outputs = {file_of_sweep(runs[0], ".csv")};
  return writer;
}

// Runs the experiments in stages: each sweep with rungs alone, and those between such sweeps
// together.
std::vector<Results> run_in_stages(std::span<const CheckedExperiment> rest,
                                   const Scheduler& scheduler, bool overwrite) {
  std::vector<Results> results;
  while (!rest.empty()) {
    std::vector<Results> stage;
    if (halves(rest[0])) {
      stage = run_with_halving(rest.first(length_of_sweep(rest)), scheduler, overwrite,
                               file_of_sweep(rest[0], ".rungs.json"));
    } else {
      std::vector<const CheckedExperiment*> together;
      for (size_t i = 0; i < rest.size() && !halves(rest[i]); ++i) together.push_back(&rest[i]);
      stage = scheduler.run(together, overwrite);
    }
    rest = rest.subspan(stage.size());
    std::ranges::move(stage, std::back_inserter(results));
  }
  return results;
}

}  // namespace

FileOutcome run_file(std::span<const CheckedExperiment> experiments, const Scheduler& scheduler,
                     bool overwrite) {
  std::map<const Sweep::Args*, OutputScope::Writer> table_writers;
  for (size_t i = 0; i < experiments.size(); ++i) {
    const CheckedExperiment& run = experiments[i];
    if (!run.sweep || table_writers.contains(run.sweep->rules.get())) continue;
    const auto runs = experiments.subspan(i, length_of_sweep(experiments.subspan(i)));
    const OutputScope scope(table_writers[run.sweep->rules.get()] =
                                writer_of_table(runs, overwrite));
    expect_replaceable(file_of_sweep(run, ".csv"));
  }
  const std::vector<Results> results = run_in_stages(experiments, scheduler, overwrite);
  const auto failed =
      std::ranges::find_if(results, [](const Results& own) { return own.status != 0; });
  FileOutcome outcome{.results = results, .status = failed != results.end() ? failed->status : 0};
  if (results.size() == 1 && outcome.status != 0) return outcome;
  std::vector<Results> single;
  for (size_t i = 0; i < experiments.size();) {
    if (!experiments[i].sweep) {
      single.push_back(results[i++]);
      continue;
    }
    const Path csv = file_of_sweep(experiments[i], ".csv");
    const OutputScope scope(table_writers.at(experiments[i].sweep->rules.get()));
    std::vector<SweepResult> runs;
    for (const CheckedExperiment& run :
         experiments.subspan(i, length_of_sweep(experiments.subspan(i)))) {
      runs.push_back({&*run.sweep, results[i++]});
    }
    outcome.tables += "\n" + format_sweep(runs);
    if (const std::string text = sweep_as_csv(runs); !exists(csv) || read_file(csv) != text)
      save_output(csv, text);
    log::info("The runs of {} are listed in {}", runs[0].point->sweep, csv.string());
  }
  outcome.tables =
      single.empty() ? outcome.tables.substr(1) : format_table(single) + outcome.tables;
  return outcome;
}

}  // namespace xtrain
