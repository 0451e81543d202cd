#include "apps/xtrain/commands.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/saved_model.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::app {
namespace {

struct PredictOptions {
  std::string model_file;
  std::string input = "-";
  std::string output = "-";
  std::optional<std::string> src_tag;
  std::vector<std::string> settings;
  int threads = 1;
};

// Works in blocks, so that memory is bounded. A block also ends when input stops to wait for a
// writer, who may be waiting for the answer.
void predict_stream(const Model& model, File input, const std::optional<std::string>& tag,
                    const File& output) {
  constexpr size_t kBlockLines = 2048;
  InputLines block{.file = input.name()};
  LineReader reader(std::move(input));
  std::vector<std::string> lines;
  const auto flush = [&] {
    block.lines = lines;
    output.write(join_lines(model.inference().predict(model, block)));
    block.first_index += std::ssize(lines);
    lines.clear();
  };
  for (std::string line;
       reader.line_number() != model.inference().sentence_limit() && reader.next(line);) {
    lines.push_back(with_tag(tag, line));
    if (lines.size() == kBlockLines || !reader.ready()) flush();
  }
  flush();
}

void predict(const PredictOptions& options, const Registry& registry) {
  if (std::error_code missing;
      std::filesystem::equivalent(options.input, options.output, missing)) {
    throw InputError("-o would overwrite the input, {}", options.input);
  }
  start_runtime(options.threads);
  const std::shared_ptr<Model> model = load_model(options.model_file, options.settings, registry);
  expect_known_tag(options.src_tag, model->src_reader());
  File input = options.input == "-" ? standard_input() : File::open_for_reading(options.input);
  const auto write = [&](const File& output) {
    predict_stream(*model, std::move(input), options.src_tag, output);
  };
  if (options.output == "-") return write(standard_output());
  save_file(options.output, write);
}

}  // namespace

void add_predict(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<PredictOptions>();
  CLI::App& command =
      *app.add_subcommand("predict", "Translate with a saved model, one line for each line");
  command.add_option("MODEL", options->model_file, "The model_file of a run")->required();
  command.add_option("-i,--input", options->input, "Instead of standard input");
  command.add_option("-o,--output", options->output, "Instead of standard output");
  command.add_option("--src-tag", options->src_tag,
                     "Put before each line, as a corpus's src_tag was");
  add_set_option(command, options->settings, "model.inference.search_strategy.beam_size=1");
  add_threads_option(command, options->threads);
  command.callback([options, &registry] { predict(*options, registry); });
}

}  // namespace xtrain::app
