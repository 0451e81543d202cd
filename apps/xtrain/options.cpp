#include "apps/xtrain/commands.h"
#include "xtrain/base/threads.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::app {

void ExperimentOptions::add_to(CLI::App& command) {
  command.add_option("FILE", file, "The experiment file")->required();
  command.add_option("NAME", request.names, "Only these experiments, in this order");
  command.add_option("-D", request.defines, "Set a placeholder")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_set_option(command, request.settings, "train.run_for_epochs=1");
  command.add_option("--seed", seed, "Short for --set exp_global.seed=N");
}

std::vector<CheckedExperiment> ExperimentOptions::load(const Registry& registry) const {
  Request full = request;
  if (seed) full.settings.push_back(fmt::format("exp_global.seed={}", *seed));
  return load_experiments(file, full, registry);
}

void add_set_option(CLI::App& command, std::vector<std::string>& settings,
                    const std::string& example) {
  command.add_option("--set", settings, "Set any argument, as in " + example)
      ->type_name("PATH=VALUE")
      ->allow_extra_args(false);
}

void add_overwrite_flag(CLI::App& command, bool& overwrite) {
  command
      .add_flag("--overwrite", overwrite,
                "Let -o replace a run's file, or one that xtrain did not write as it is")
      ->needs("--output");
}

void add_threads_option(CLI::App& command, int& threads) {
  threads = thread_count();
  command
      .add_option(
          "--threads", threads,
          "CPU threads; by default, one for each usable CPU, or OMP_NUM_THREADS if that is less")
      ->check(CLI::Range(1, 1024));
}

std::string language_setting(std::string_view argument, const std::string& code) {
  return fmt::format("model.{}={:?}", argument, code);
}

void add_language_options(CLI::App& command, std::vector<std::string>& settings) {
  const auto add = [&](const std::string& flag, const char* argument, const std::string& help) {
    command.add_option_function<std::string>(
        flag,
        [&settings, argument](const std::string& code) {
          settings.push_back(language_setting(argument, code));
        },
        help);
  };
  add("--src-lang", "src_lang", "For M2M-100, NLLB or mBART-50: the code of the input's language");
  add("--trg-lang", "trg_lang", "And that of the output's");
}

void add_task_option(CLI::App& command, std::optional<std::string>& task) {
  command.add_option("--task", task,
                     "Use the model of this training task: its name, or its number from 0");
}

void add_device_option(CLI::App& command, std::string& device) {
  command.add_option("--device", device,
                     "cpu (the default), cuda, or cuda:N for one GPU of several");
}

void add_precision_option(CLI::App& command, WeightPrecision& precision) {
  command
      .add_option_function<std::string>(
          "--precision",
          [&precision](const std::string& name) {
            precision = name == "int8" ? WeightPrecision::int8 : WeightPrecision::float32;
          },
          "Of the weights in matrix products: int8 is faster, and changes a few outputs")
      ->check(CLI::IsMember({"float32", "int8"}));
}

void ModelOptions::add_to(CLI::App& command) {
  command.add_option("MODEL", model_file, std::string(kModelHelp))->required();
  add_task_option(command, load_options.task);
  add_set_option(command, load_options.settings, "model.inference.search_strategy.beam_size=1");
  add_language_options(command, load_options.settings);
  add_precision_option(command, load_options.precision);
  add_threads_option(command, threads);
  add_device_option(command, load_options.device);
}

Predictor ModelOptions::load(const Registry& registry) const {
  start_runtime(threads);
  choose_device(load_options.device);
  return Predictor::load(model_file, load_options, registry);
}

}  // namespace xtrain::app
