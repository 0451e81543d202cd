#include <deque>
#include "apps/xtrain/commands.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/experiment/saved_model.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/products.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/nn/thread_settings.h"
#include "xtrain/search/stream_inference.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"

namespace xtrain::app {
namespace {

struct PredictOptions {
  std::string model_file;
  std::vector<std::string> inputs{"-"};
  std::string output = "-";
  bool overwrite = false;
  std::optional<std::string> src_tag;
  std::optional<std::string> task;
  std::vector<std::string> settings;
  ops::MatmulPrecision factors = ops::MatmulPrecision::float32;
  int threads = 1;
  std::string device = "cpu";
};

// Works in blocks, so that memory is bounded. A block also ends when input stops to wait for a
// writer, who may be waiting for the answer.
void predict_lines(const Model& model, std::vector<File> inputs,
                   const std::optional<std::string>& tag, const TextSink& write) {
  constexpr size_t kBlockLines = 2048;
  const Inference& inference = model.inference();
  InputLines block;
  std::deque<LineSource> readers;
  for (File& input : inputs) {
    block.columns.push_back({input.name()});
    readers.emplace_back(std::move(input));
  }
  const auto read_line = [&] {
    size_t found = 0;
    for (size_t i = 0; i < readers.size(); ++i) {
      found += block.columns[i].read_next(readers[i], model.src_reader(), tag) ? 1 : 0;
    }
    if (found == 0 || found == readers.size()) return found > 0;
    for (size_t i = 0; i < readers.size(); ++i) {
      for (std::string rest; readers[i].next(rest);) {
      }
      expect_parallel(block.file(), readers[0].line_number(), block.columns[i].file,
                      readers[i].line_number());
    }
    return false;
  };
  const auto flush = [&] {
    model.source_tags().expect_fit(tag, block, "--src-tag");
    write(join_lines(inference.predict(model, block)));
    block.first_index += static_cast<int64_t>(block.size());
    for (InputLines::Column& column : block.columns) column = {column.file};
  };
  const auto count = [&] { return block.first_index + std::ssize(block); };
  while (count() != inference.sentence_limit()) {
    if (!read_line()) {
      inference.expect_source_count(block.file(), count());
      break;
    }
    if (block.size() == kBlockLines || !readers[0].ready()) flush();
  }
  flush();
}

void predict_records(const Model& model, const StreamInference& inference, File input,
                     const TextSink& write) {
  LineSource lines(std::move(input));
  std::string text;
  inference.predict_stream(
      model, lines, [&](std::string_view line) { text.append(line).push_back('\n'); },
      [&] { write(std::exchange(text, {})); });
}

void predict(const PredictOptions& options, const Registry& registry) {
  const ModelFiles files{options.model_file};
  std::vector<Path> read{files.config, files.data(), files.state(), files.checkpoints()};
  for (const std::string& name : options.inputs)
    read.emplace_back(name == "-" ? "/dev/stdin" : name);
  const OutputScope scope({read, options.overwrite});
  if (options.output != "-") expect_replaceable(options.output);

  start_runtime(options.threads);
  choose_device(options.device);
  if (options.factors != ops::MatmulPrecision::float32 &&
      (!compute_device().is_cpu() || chosen_kernels() != Kernels::fused)) {
    throw InputError("--precision is for xtrain's own kernels, which run on the CPU");
  }
  const std::shared_ptr<Model> model =
      load_model(options.model_file, options.settings, registry, options.task);
  ops::PackedWeightCache packed_weights(options.factors);
  const SettingsScope scope_of_weights({.packed_weights = &packed_weights});
  const auto* streaming = dynamic_cast<const StreamInference*>(&model->inference());
  if (streaming != nullptr && options.src_tag) throw InputError("--src-tag is for translators");
  if (options.src_tag) model->source_tags().expect_fit(options.src_tag, {}, "--src-tag");
  expect_known_tag(options.src_tag, model->src_reader());
  expect_file_count(model->src_reader(), options.inputs.size(), "-i");
  std::vector<File> inputs;
  for (const std::string& name : options.inputs) {
    inputs.push_back(name == "-" ? standard_input() : File::open_for_reading(name));
  }
  const auto produce = [&](const TextSink& output) {
    if (streaming != nullptr)
      return predict_records(*model, *streaming, std::move(inputs[0]), output);
    predict_lines(*model, std::move(inputs), options.src_tag, output);
  };
  if (options.output != "-") return save_output(options.output, produce);
  const File output = standard_output();
  produce([&](std::string_view text) { output.write(text); });
}

}  // namespace

void add_predict(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<PredictOptions>();
  CLI::App& command = *app.add_subcommand("predict", "Translate, tag or parse with a saved model");
  command.add_option("MODEL", options->model_file, "The model_file of a run")->required();
  command
      .add_option("-i,--input", options->inputs,
                  "Instead of standard input; for a source with factors, once for each file")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options->output,
                     "Instead of standard output; gzip if it ends in .gz");
  add_overwrite_flag(command, options->overwrite);
  command.add_option("--src-tag", options->src_tag,
                     "Put before each line, as a corpus's src_tag was");
  add_task_option(command, options->task);
  add_set_option(command, options->settings, "model.inference.search_strategy.beam_size=1");
  command
      .add_option_function<std::string>(
          "--precision",
          [options](const std::string& name) {
            if (name == "int8") options->factors = ops::MatmulPrecision::int8;
          },
          "Of the weights in matrix products: int8 is faster, and changes a few outputs")
      ->check(CLI::IsMember({"float32", "int8"}));
  add_threads_option(command, options->threads);
  add_device_option(command, options->device);
  command.callback([options, &registry] { predict(*options, registry); });
}

}  // namespace xtrain::app
