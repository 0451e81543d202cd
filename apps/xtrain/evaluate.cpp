#include <fmt/ranges.h>

#include "apps/xtrain/commands.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/eval/references.h"
#include "xtrain/eval/score_json.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::app {
namespace {

struct EvaluateOptions {
  std::vector<std::string> metrics;
  std::string hypotheses;
  std::optional<std::string> sources;
  std::vector<std::string> references;
  bool json = false;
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
  std::vector<std::string> sources;
  if (options.sources) {
    sources = read_lines(*options.sources);
    expect_parallel(*options.sources, sources.size(), references.first_file(), references.size());
  }
  Json object = Json::object();
  std::string text;
  for (const Score& score :
       references.score(read_lines(hypotheses), hypotheses, evaluators, sources)) {
    if (options.json && object.contains(score.metric)) {
      throw InputError("JSON has room for only one '{}'", score.metric);
    }
    object[score.metric] = score.value;
    text += score.describe() + "\n";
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
  command.add_flag("--json", options->json, "Print {\"<metric>\": number, ...}");
  command.callback([options, &registry] { evaluate(*options, registry); });
}

}  // namespace xtrain::app
