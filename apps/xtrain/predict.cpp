#include "apps/xtrain/commands.h"
#include "xtrain/api/predictor.h"
#include "xtrain/base/outputs.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/store/run_files.h"
#include "xtrain/text/line_writer.h"

namespace xtrain::app {
namespace {

struct PredictCommand {
  std::string model_file;
  std::vector<std::string> inputs{"-"};
  std::string output = "-";
  bool overwrite = false;
  int threads = 1;
  LoadOptions load{};
  PredictOptions predict{.names = {.src_tag = "--src-tag", .files = "-i"}};
};

void predict(const PredictCommand& options, const Registry& registry) {
  const ModelFiles files{options.model_file};
  std::vector<Path> read{files.config, files.data(), files.state(), files.checkpoints()};
  for (const std::string& name : options.inputs)
    read.emplace_back(name == "-" ? "/dev/stdin" : name);
  const OutputScope scope({read, options.overwrite});
  if (options.output != "-") expect_replaceable(options.output);

  start_runtime(options.threads);
  choose_device(options.load.device);
  const Predictor predictor = Predictor::load(options.model_file, options.load, registry);
  std::vector<File> inputs;
  for (const std::string& name : options.inputs) {
    inputs.push_back(name == "-" ? standard_input() : File::open_for_reading(name));
  }
  const auto produce = [&](const TextSink& output) {
    const auto write = [&](std::span<const Result> results) { output(predictor.format(results)); };
    predictor.predict(std::move(inputs), write, options.predict);
  };
  if (options.output != "-") return save_output(options.output, produce);
  const File output = standard_output();
  produce([&](std::string_view text) { output.write(text); });
}

}  // namespace

void add_predict(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<PredictCommand>();
  CLI::App& command = *app.add_subcommand("predict", "Translate, tag or parse with a saved model");
  command.add_option("MODEL", options->model_file, "The model_file of a run")->required();
  command
      .add_option("-i,--input", options->inputs,
                  "Instead of standard input; for a source with factors, once for each file")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options->output,
                     "Instead of standard output; gzip if it ends in .gz");
  add_overwrite_flag(command, options->overwrite);
  command.add_option("--src-tag", options->predict.src_tag,
                     "Put before each line, as a corpus's src_tag was");
  add_task_option(command, options->load.task);
  add_set_option(command, options->load.settings, "model.inference.search_strategy.beam_size=1");
  command
      .add_option_function<std::string>(
          "--precision",
          [options](const std::string& name) {
            if (name == "int8") options->load.precision = WeightPrecision::int8;
          },
          "Of the weights in matrix products: int8 is faster, and changes a few outputs")
      ->check(CLI::IsMember({"float32", "int8"}));
  add_threads_option(command, options->threads);
  add_device_option(command, options->load.device);
  command.callback([options, &registry] { predict(*options, registry); });
}

}  // namespace xtrain::app
