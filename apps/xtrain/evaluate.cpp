#include <fmt/ranges.h>

#include "apps/xtrain/commands.h"
#include "xtrain/base/outputs.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/eval/references.h"
#include "xtrain/reports/error_page/error_page.h"
#include "xtrain/store/score_json.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"

namespace xtrain::app {
namespace {

struct EvaluateOptions {
  std::vector<std::string> metrics;
  std::string hypotheses;
  std::optional<std::string> sources;
  std::vector<std::string> references;
  std::optional<std::string> baseline;
  BootstrapOptions bootstrap;
  bool json = false;
  std::optional<std::string> page;
  bool overwrite = false;
};

// Short names joined by commas, or one tagged evaluator.
std::vector<Node> parse_metrics(const std::string& text, const Registry& registry) {
  if (text.starts_with('!')) {
    Diagnostics diagnostics;
    const Node node = parse_yaml({"--metric", text}, diagnostics);
    diagnostics.settle();
    return {node};
  }
  std::vector<Node> nodes;
  for (const std::string_view name : split(text, ',')) {
    const Node* node = registry.find_short_name(Evaluator::kind, trim(name));
    if (node == nullptr) {
      const std::vector<std::string> names = registry.short_names(Evaluator::kind);
      throw InputError("unknown metric '{}'; there are {}. {}", name, fmt::join(names, ", "),
                       suggest(name, names));
    }
    nodes.push_back(*node);
  }
  return nodes;
}

Json comparison_as_json(const SystemComparison& comparison) {
  return {{"score", comparison.score.value},
          {"baseline", comparison.baseline.value},
          {"difference", comparison.difference()},
          {"low", comparison.low},
          {"high", comparison.high},
          {"p", comparison.p}};
}

std::vector<Path> files_read_by(const EvaluateOptions& options, const Path& hypotheses) {
  std::vector<Path> files{file_behind(hypotheses)};
  for (const std::string& name : options.references) files.push_back(file_behind(name));
  for (const auto& name : {options.sources, options.baseline}) {
    if (name) files.push_back(file_behind(*name));
  }
  return files;
}

void evaluate(const EvaluateOptions& options, const Registry& registry) {
  Context context;
  std::vector<std::shared_ptr<Evaluator>> evaluators;
  for (const std::string& text : options.metrics) {
    for (const Node& node : parse_metrics(text, registry)) {
      evaluators.push_back(context.build(load_component<Evaluator>(node, registry)));
    }
  }
  const References references({options.references.begin(), options.references.end()});
  const Path hypotheses = options.hypotheses == "-" ? "/dev/stdin" : options.hypotheses;
  std::optional<OutputScope> scope;
  if (options.page) {
    expect_metric_with_page(evaluators);
    scope.emplace(OutputScope::Writer{files_read_by(options, hypotheses), options.overwrite});
    prepare_output(*options.page);
  }
  std::vector<std::string> sources;
  if (options.sources) {
    sources = read_lines(*options.sources);
    expect_parallel(*options.sources, sources.size(), references.first_file(), references.size());
  }
  Json object = Json::object();
  std::string text;
  const auto report = [&](const std::string& metric, const Json& value, const std::string& lines) {
    if (options.json && object.contains(metric)) {
      throw InputError("JSON has room for only one '{}'", metric);
    }
    object[metric] = value;
    text += lines + "\n";
  };
  const std::vector<std::string> outputs = read_lines(hypotheses);
  if (options.baseline) {
    const std::vector<std::string> baseline = read_lines(*options.baseline);
    for (const SystemComparison& comparison :
         references.compare({hypotheses, outputs}, {*options.baseline, baseline}, evaluators,
                            sources, options.bootstrap)) {
      report(comparison.score.metric, comparison_as_json(comparison), comparison.describe());
    }
  } else {
    for (const Score& score : references.score(outputs, hypotheses, evaluators, sources)) {
      report(score.metric, score.value, score.describe());
    }
  }
  if (options.page) {
    std::vector<std::string> reference;
    for (const std::vector<std::string>& own : references.lines()) reference.push_back(own[0]);
    save_output(*options.page, error_page({hypotheses, outputs},
                                          {references.first_file(), reference}, evaluators, text));
  }
  standard_output().write(options.json ? json_text(object) : text);
}

}  // namespace

void add_evaluate(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<EvaluateOptions>();
  CLI::App& command = *app.add_subcommand("evaluate", "Score a file of outputs against references");
  command
      .add_option("--metric", options->metrics,
                  fmt::format("{}; or an evaluator, as in '!SacreBLEUEvaluator {{tokenize: zh}}'",
                              fmt::join(registry.short_names(Evaluator::kind), ", ")))
      ->required();
  command
      .add_option("--hyp", options->hypotheses,
                  "The outputs, or an n-best list; - for standard input")
      ->required();
  command.add_option("--ref", options->references, "One or more reference files")->required();
  command.add_option("--src", options->sources, "The sources, for an !ExternalEvaluator");
  CLI::Option* baseline =
      command.add_option("--baseline", options->baseline,
                         "Another system's outputs, to compare with by paired bootstrap");
  command.add_option("--resamples", options->bootstrap.resamples, "How many the bootstrap draws")
      ->capture_default_str()
      ->check(CLI::Range(100, 1'000'000))
      ->needs(baseline);
  command.add_option("--seed", options->bootstrap.seed, "Decides the resamples")
      ->capture_default_str()
      ->needs(baseline);
  command.add_flag("--json", options->json,
                   "Print {\"<metric>\": number, ...}; with --baseline, an object for each");
  CLI::Option* page = command.add_option(
      "--report", options->page, "Write an HTML page on the errors in trees, tags or entities");
  command
      .add_flag("--overwrite", options->overwrite,
                "Let --report replace a run's file, or one that xtrain did not write as it is")
      ->needs(page);
  command.callback([options, &registry] { evaluate(*options, registry); });
}

}  // namespace xtrain::app
