#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "xtrain/api/predictor.h"
#include "xtrain/experiment/experiment_file.h"

namespace xtrain::app {

// Each adds a subcommand that runs when it is chosen.
void add_new(CLI::App& app, const Registry& registry);
void add_run(CLI::App& app, const Registry& registry);
void add_check(CLI::App& app, const Registry& registry);
void add_predict(CLI::App& app, const Registry& registry);
void add_serve(CLI::App& app, const Registry& registry);
void add_worker(CLI::App& app, const Registry& registry);
void add_evaluate(CLI::App& app, const Registry& registry);
void add_average(CLI::App& app);
void add_pack(CLI::App& app, const Registry& registry);
void add_export(CLI::App& app, const Registry& registry);
void add_report(CLI::App& app, const Registry& registry);
void add_describe(CLI::App& app, const Registry& registry);
void add_schema(CLI::App& app, const Registry& registry);

struct XnmtFlags {
  std::string settings = "standard";
  bool gpu = false;
  std::optional<TemporaryFolder> dry_run_folder;

  void add_to(CLI::App& command);
  void apply(Request& request);
};

// Options that several commands have.
struct ExperimentOptions {
  std::string file;
  Request request;
  std::optional<int64_t> seed;

  void add_to(CLI::App& command);
  std::vector<CheckedExperiment> load(const Registry& registry) const;
};

void add_set_option(CLI::App& command, std::vector<std::string>& settings,
                    const std::string& example);
void add_overwrite_flag(CLI::App& command, bool& overwrite);
void add_threads_option(CLI::App& command, int& threads);
constexpr std::string_view kModelHelp =
    "The model_file of a run, a pack, or a published model: org/name on the hub, or its folder";
// --src-lang and --trg-lang, which become settings.
void add_language_options(CLI::App& command, std::vector<std::string>& settings);
// The setting that gives a model's src_lang or trg_lang this code.
std::string language_setting(std::string_view argument, const std::string& code);
void add_task_option(CLI::App& command, std::optional<std::string>& task);
void add_device_option(CLI::App& command, std::string& device);
void add_precision_option(CLI::App& command, WeightPrecision& precision);

// One model to predict with, in a process that is given over to it.
struct ModelOptions {
  std::string model_file;
  LoadOptions load_options;
  int threads = 1;

  void add_to(CLI::App& command);
  Predictor load(const Registry& registry) const;
};

}  // namespace xtrain::app
