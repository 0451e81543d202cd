#include "apps/xtrain/commands.h"
#include "xtrain/api/answer_json.h"
#include "xtrain/api/control_json.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/inputs.h"
#include "xtrain/formats/confidence.h"
#include "xtrain/store/run_files.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain::app {
namespace {

// The flags that become an OutputControl and prefixes.
struct ControlFlags {
  void add_to(CLI::App& command, OutputControl& control) {
    const std::string group = "Control of the output";
    const auto add = [&](const std::string& name, auto& value, const std::string& help) {
      return command.add_option(name, value, help)->group(group);
    };
    add("--glossary", glossary, "A table of terms and the translations that they must get");
    CLI::Option* one = add("--prefix", prefix, "Begin every output with this");
    add("--prefix-file", prefix_file, "Or with its line of this file")->excludes(one);
    add("--temperature", temperature, "Sample; below 1 is more cautious, above 1 more varied");
    add("--top-k", top_k, "Sample among so many of the likeliest tokens");
    add("--top-p", top_p, "Sample among the likeliest tokens that have this share");
    add("--seed", control.seed, "Decides the samples");
    add("--no-repeat-ngram-size", control.no_repeat_ngram_size, "Repeat no run of so many tokens");
    command
        .add_flag("--token-scores", control.token_scores,
                  "Add ||| and each token's log-probability")
        ->group(group);
    command
        .add_flag("--alignments", control.alignments, "Add ||| and links such as 0-1 between words")
        ->group(group);
  }

  void apply(PredictOptions& options) {
    options.control.sampling = sampling_if_any(temperature, top_k, top_p);
    options.control.check();
    if (glossary) options.control.glossary = Glossary::read(*glossary);
    if (prefix) {
      if (find_invalid_utf8(*prefix) != std::string::npos)
        throw InputError("--prefix is not UTF-8");
      options.prefix_of = [text = *prefix](int64_t /*index*/) { return text; };
    }
    if (!prefix_file) return;
    prefixes = read_lines(*prefix_file);
    options.prefix_of = [this](int64_t index) {
      if (index >= std::ssize(prefixes)) refuse_prefixes("more");
      prefixes_used = index + 1;
      return prefixes[index];
    };
  }

  [[noreturn]] void refuse_prefixes(std::string_view input) const {
    throw InputError("{} has {}, but the input has {}", prefix_file.value_or(""),
                     count_of(prefixes.size(), "line"), input);
  }

  std::vector<std::string> prefixes;
  int64_t prefixes_used = 0;
  std::optional<std::string> glossary;
  std::optional<std::string> prefix;
  std::optional<std::string> prefix_file;
  std::optional<double> temperature;
  std::optional<int> top_k;
  std::optional<double> top_p;
};

void add_annotation_flags(CLI::App& command, AnnotationControl& control,
                          bool& least_certain_first) {
  const std::string group = "For taggers and parsers";
  const auto add = [&](const std::string& name, bool& value, const std::string& help) {
    return command.add_flag(name, value, help)->group(group);
  };
  add("--keep-given", control.keep_given,
      "Keep the input's annotation, and fill in only what is _");
  add("--confidence", control.confidence, "Say of each word how likely it is to be right");
  add("--least-certain-first", least_certain_first, "The same, and sort the sentences by it")
      ->excludes("--json");
  add("--token-ranges", control.token_ranges, "Say where each token stands in the raw text");
  command.add_option("--treebank", control.treebank, "Of a model of several, the one to follow")
      ->group(group);
}

struct PredictCommand {
  ModelOptions model;
  std::vector<std::string> inputs{"-"};
  std::string output = "-";
  bool overwrite = false;
  bool document = false;
  bool json = false;
  bool least_certain_first = false;
  ControlFlags flags;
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
    for (int64_t index = block.first_index; Input& input : block.items) {
      if (options.predict.prefix_of)
        std::get<Text>(input.value).prefix = options.predict.prefix_of(index++);
      lines.push_back(std::move(input.value));
    }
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

std::string annotate_least_certain_first(const Predictor& predictor, std::vector<File> inputs,
                                         const PredictOptions& options) {
  Sentences all;
  const auto keep = [&](std::span<const Result> results) {
    for (const Result& result : results)
      std::ranges::copy(std::get<Sentences>(result.candidates.at(0).value),
                        std::back_inserter(all));
  };
  predictor.predict(std::move(inputs), keep, options);
  sort_least_certain_first(all);
  Result sorted;
  sorted.candidates.emplace_back().value = std::move(all);
  return predictor.format({&sorted, 1});
}

void predict(PredictCommand options, const Registry& registry) {
  options.predict.control.annotation.confidence |= options.least_certain_first;
  options.flags.apply(options.predict);
  const OutputControl& control = options.predict.control;
  if (options.document && !options.json && (control.token_scores || control.alignments))
    throw InputError("with --document, token scores and alignments need --json");
  const ModelFiles files{options.model.model_file};
  std::vector<Path> read{files.config, files.data(), files.state(), files.checkpoints()};
  for (const std::string& name : options.inputs)
    read.emplace_back(name == "-" ? "/dev/stdin" : file_behind(name));
  for (const auto& name : {options.flags.glossary, options.flags.prefix_file}) {
    if (name) read.push_back(file_behind(*name));
  }
  const OutputScope scope({read, options.overwrite});
  if (options.output != "-") expect_replaceable(options.output);

  const Predictor predictor = options.model.load(registry);
  if (options.document && !predictor.abilities().translates)
    throw InputError("--document is for translators of plain text");
  if (options.document && options.inputs.size() > 1) throw InputError("--document takes one file");
  std::vector<File> inputs;
  for (const std::string& name : options.inputs) {
    inputs.push_back(name == "-"              ? standard_input()
                     : columns_named_in(name) ? open_text(name)
                                              : File::open_for_reading(name));
  }
  const auto produce = [&](const TextSink& output) {
    const auto write = [&](std::span<const Result> results) {
      output(options.json ? join_lines(answers_as_json(as_answers({results.begin(), results.end()}),
                                                       predictor))
                          : predictor.format(results));
    };
    if (options.least_certain_first)
      return output(annotate_least_certain_first(predictor, std::move(inputs), options.predict));
    options.document ? translate_document(options, predictor, std::move(inputs[0]), output)
                     : predictor.predict(std::move(inputs), write, options.predict);
    if (options.flags.prefixes_used < std::ssize(options.flags.prefixes) &&
        !predictor.sentence_limit())
      options.flags.refuse_prefixes("fewer");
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
  options->flags.add_to(command, options->predict.control);
  add_annotation_flags(command, options->predict.control.annotation, options->least_certain_first);
  command.callback([options, &registry] { predict(*options, registry); });
}

}  // namespace xtrain::app
