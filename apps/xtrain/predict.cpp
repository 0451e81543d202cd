#include "apps/xtrain/commands.h"
#include "xtrain/api/answer_json.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/inputs.h"
#include "xtrain/store/run_files.h"
#include "xtrain/text/line_writer.h"

namespace xtrain::app {
namespace {

struct PredictCommand {
  ModelOptions model;
  std::vector<std::string> inputs{"-"};
  std::string output = "-";
  bool overwrite = false;
  bool document = false;
  bool json = false;
  PredictOptions predict{.names = {.src_tag = "--src-tag", .files = "-i"}};
};

// Each line of a document is translated as a small document of its own.
class DocumentLines final : public InputStream {
 public:
  using InputStream::InputStream;

  bool next(Input& input) override { return sources()[0].next(input.value.emplace<Text>().text); }
};

void translate_document(const PredictCommand& options, const Predictor& predictor, File file,
                        const TextSink& output) {
  const auto translate = [&](std::span<const Value> sentences) {
    return predictor.predict(sentences, options.predict);
  };
  const auto answer = [&](Inputs block) {
    std::vector<Value> lines;
    for (Input& input : block.items) lines.push_back(std::move(input.value));
    std::vector<Answer> answers = translate_documents(lines, translate);
    std::vector<std::string> texts;
    for (Answer& own : answers) {
      own.result.index += block.first_index;
      texts.push_back(std::get<Text>(own.result.candidates[0].value).text);
    }
    output(join_lines(options.json ? answers_as_json(answers, predictor) : texts));
  };
  LineSource source(std::move(file));
  DocumentLines({&source, 1}).for_each_block({}, answer, [](size_t /*count*/) {});
}

void predict(const PredictCommand& options, const Registry& registry) {
  const ModelFiles files{options.model.model_file};
  std::vector<Path> read{files.config, files.data(), files.state(), files.checkpoints()};
  for (const std::string& name : options.inputs)
    read.emplace_back(name == "-" ? "/dev/stdin" : name);
  const OutputScope scope({read, options.overwrite});
  if (options.output != "-") expect_replaceable(options.output);

  const Predictor predictor = options.model.load(registry);
  if (options.document && !predictor.abilities().translates)
    throw InputError("--document is for translators of plain text");
  if (options.document && options.inputs.size() > 1) throw InputError("--document takes one file");
  std::vector<File> inputs;
  for (const std::string& name : options.inputs) {
    inputs.push_back(name == "-" ? standard_input() : File::open_for_reading(name));
  }
  const auto produce = [&](const TextSink& output) {
    if (options.document)
      return translate_document(options, predictor, std::move(inputs[0]), output);
    const auto write = [&](std::span<const Result> results) {
      output(options.json ? join_lines(answers_as_json(as_answers({results.begin(), results.end()}),
                                                       predictor))
                          : predictor.format(results));
    };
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
  options->model.add_to(command);
  command
      .add_option("-i,--input", options->inputs,
                  "Instead of standard input; for a source with factors, once for each file")
      ->allow_extra_args(false);
  command.add_option("-o,--output", options->output,
                     "Instead of standard output; gzip if it ends in .gz");
  add_overwrite_flag(command, options->overwrite);
  command.add_option("--src-tag", options->predict.src_tag,
                     "Put before each line, as a corpus's src_tag was");
  command.add_flag("--document", options->document,
                   "Translate each line sentence by sentence, and keep the layout");
  command.add_flag("--json", options->json,
                   "Write a line of JSON for each input, with scores and offsets");
  command.callback([options, &registry] { predict(*options, registry); });
}

}  // namespace xtrain::app
