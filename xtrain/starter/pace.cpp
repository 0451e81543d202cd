#include "xtrain/starter/pace.h"

#include <ctime>
#include <nlohmann/json.hpp>

#include <fstream>
#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/stopwatch.h"
#include "xtrain/base/strings.h"
#include "xtrain/base/threads.h"
#include "xtrain/experiment/run_experiment.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::starter {
namespace {

constexpr std::string_view kTrialExperiment = R"(!Experiment
name: trial
exp_global: !ExpGlobal
{}  loss_comb_method: token
  placeholders: {{DATA: "{{EXP_DIR}}"}}
preproc: !PreprocRunner
  tasks:
{}model: {}train: !SimpleTrainingRegimen
{}  run_for_steps: 400
  run_for_minutes: {}
  dev_every_epochs: 1000000
  train_loss_tracker: !TrainLossTracker {{report_every: 1}}
)";

// The first updates are slower, and are left out.
Pace pace_in_log(const Path& json_log, double all_seconds) {
  std::vector<nlohmann::json> reports;
  for (const std::string& line : read_lines(json_log)) {
    auto record = nlohmann::json::parse(line);
    if (record.at("event") == "report") reports.push_back(std::move(record));
  }
  const size_t skipped = reports.size() / 4;
  const std::span steady = std::span(reports).subspan(skipped);
  const auto mean_of = [&](const char* field) {
    double sum = 0;
    for (const nlohmann::json& report : steady) sum += report.at(field).get<double>();
    return sum / static_cast<double>(steady.size());
  };
  const double end = reports.back().at("elapsed");
  const double begin = skipped > 0 ? reports[skipped - 1].at("elapsed").get<double>() : 0;
  return {std::max(1e-4, (end - begin) / static_cast<double>(steady.size())), mean_of("sentences"),
          mean_of("trg_tokens"),
          reports.back().at("epoch").get<double>() / reports.back().at("step").get<double>(),
          std::max(0.01, all_seconds - end)};
}

// The XDG specification has an empty variable count as unset.
std::optional<Path> place_of_timing(const Checksum& trial) {
  for (const auto& [variable, folder] :
       {std::pair("XDG_CACHE_HOME", ""), std::pair("HOME", ".cache")}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0')
      return Path(value) / folder / "xtrain/timings" / trial.hex();
  }
  return std::nullopt;
}

std::optional<Pace> remembered(const std::optional<Path>& place) {
  if (std::error_code missing; !place || !exists(*place, missing)) return std::nullopt;
  const std::string text = read_file(*place);
  std::vector<double> figures;
  for (const std::string_view field : split(trim(text), ' '))
    figures.push_back(parse_number<double>(field).value_or(0));
  if (figures.size() != 5 ||
      !std::ranges::all_of(figures, [](double x) { return x > 0 && x < 1e9; }))
    return std::nullopt;
  return Pace{figures[0], figures[1], figures[2], figures[3], figures[4]};
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  std::string line;
  while (std::getline(facts, line) && !line.starts_with("model name")) continue;
  return line;
}

}  // namespace

Pace measure_pace(const Sketch& sketch, std::span<const LinePair> pairs, const Registry& registry) {
  constexpr size_t kMostTrialPairs = 20'000;
  const size_t count = std::min(pairs.size(), kMostTrialPairs);
  Trial trial{fmt::format(kTrialExperiment, sketch.globals, sketch.tasks, sketch.model,
                          sketch.training, sketch.trial_minutes),
              {},
              std::sqrt(static_cast<double>(pairs.size()) / static_cast<double>(count))};
  for (size_t i = 0; i < count; ++i) {
    const auto& [source, target] = pairs[i * pairs.size() / count];
    trial.files["train.src"].append(source).push_back('\n');
    trial.files["train.trg"].append(target).push_back('\n');
  }
  return measure_pace(trial, registry);
}

Pace measure_pace(const Trial& trial, const Registry& registry) {
  Checksum request;
  request.add(XTRAIN_VERSION).add(processor_name()).add(describe_platform()).add(trial.experiment);
  request.add(std::to_string(trial.setup_factor));
  for (const auto& [name, text] : trial.files) request.add(text);
  const std::optional<Path> place = place_of_timing(request);
  if (const std::optional<Pace> known = remembered(place)) return *known;

  const TemporaryFolder folder;
  for (const auto& [name, text] : trial.files) save_file(folder.path() / name, text);
  save_file(folder.path() / "trial.yaml", trial.experiment);
  const std::vector<CheckedExperiment> checked =
      load_experiments(folder.path() / "trial.yaml", {}, registry);
  const Stopwatch clock;
  const std::clock_t work_before = std::clock();
  run_experiment(checked.at(0), registry, false);
  const double work = static_cast<double>(std::clock() - work_before) / CLOCKS_PER_SEC;
  const double seconds = clock.seconds();
  Pace pace = pace_in_log(folder.path() / "logs/trial.log.jsonl", seconds);
  // Setting up takes one thread, and training all.
  constexpr double kQuietShare = 0.7;
  const double full_work = pace.setup_seconds + ((seconds - pace.setup_seconds) * thread_count());
  pace.setup_seconds *= trial.setup_factor;
  pace.was_crowded = work < kQuietShare * full_work;
  if (!place || pace.was_crowded) return pace;
  try {
    save_file(*place, fmt::format("{} {} {} {} {}\n", pace.seconds, pace.pairs, pace.target_tokens,
                                  pace.epochs, pace.setup_seconds));
  } catch (const Error& error) {
    log::info("The timing is not remembered: {}", error.what());
  }
  return pace;
}

}  // namespace xtrain::starter
