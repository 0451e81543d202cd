#include "xtrain/starter/new_experiment.h"

#include "xtrain/base/strings.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/starter/annotator_experiment.h"
#include "xtrain/starter/column_choice.h"
#include "xtrain/starter/plan.h"
#include "xtrain/starter/starting_point.h"
#include "xtrain/starter/yaml_names.h"
#include "xtrain/text/records.h"

namespace xtrain::starter {
namespace {

constexpr size_t kFewestPairs = 10;

constexpr std::string_view kExperimentTemplate =
    R"(# Written by `xtrain new {task}`. `xtrain describe TAG` explains each component.
!Experiment
name: {name}
exp_global: !ExpGlobal
{globals}  loss_comb_method: token
  placeholders: {{DATA: "{{EXP_DIR}}/models/{{EXP}}.corpus"}}
preproc: !PreprocRunner
  tasks:
    - !PrepareCorpus  # Cleans the training pairs, and says what it removes.
{corpus}      folder: "{{DATA}}"
{tasks}model: {model}train: !SimpleTrainingRegimen
{training}  run_for_steps: {updates}  # The run takes about {minutes:.3g} minutes with {threads}, where this was written.
  train_loss_tracker: !TrainLossTracker {{report_every: {report_every}}}
  dev_every: {dev_every}  # The checkpoint with the best dev score is kept.
  dev_tasks:
{dev_tasks}
evaluate: !AccuracyEvalTask
  eval_metrics: {metrics}
  src_file: "{{DATA}}/{scored}.src"
  ref_file: "{{DATA}}/{scored}.trg"
  hyp_file: "{{EXP_DIR}}/models/{{EXP}}.{scored}.hyp"
  desc: {scored}
)";

std::string corpus_yaml(const PrepareCorpus::Args& corpus, const Path& experiment) {
  std::string text;
  for (const auto& [name, files] :
       {std::pair("train", &corpus.train), std::pair("dev", &corpus.dev),
        std::pair("test", &corpus.test)}) {
    if (files->empty()) continue;
    text += fmt::format("      {}: [{}, {}]\n", name, file_in_yaml(files->front().path, experiment),
                        file_in_yaml(files->back().path, experiment));
  }
  if (corpus.dev_size > 0)
    text += fmt::format("      dev_size: {}  # These pairs are not trained on.\n", corpus.dev_size);
  if (!corpus.cleaning.remove_copies) text += "      remove_copies: false\n";
  if (!corpus.cleaning.max_length_ratio) text += "      max_length_ratio: null\n";
  return text;
}

// Finds a wrong column before any time is spent on it.
void expect_rows_of(Task task, const Sides& sides) {
  if (task == Task::translation) return;
  const LinePairs pairs = read_pairs(sides.sources, sides.targets);
  const std::string_view wanted =
      task == Task::inflection ? "a lemma, a tab and features" : "one word";
  for (int64_t line = 1; const auto& [source, target] : pairs) {
    const bool has_tab = trim(source).find('\t') != std::string::npos;
    if (!is_blank(source) && !is_blank(target) && has_tab != (task == Task::inflection)) {
      throw InputError("{}, entry {}: expected {}, got {:?}", sides.sources.string(), line, wanted,
                       source);
    }
    ++line;
  }
}

PrepareCorpus::Args find_corpus(const Brief& brief, const Say& say) {
  PrepareCorpus::Args corpus;
  std::optional<Sides> training;
  const auto find = [&](std::string_view name, const std::vector<Path>& files) {
    if (files.empty()) return std::vector<InputFile>();
    const Sides sides = find_sides(brief.task, files, training ? &*training : nullptr);
    expect_rows_of(brief.task, sides);
    say(fmt::format("{} set: {}", name, sides.description));
    if (!training) training = sides;
    return std::vector<InputFile>{{sides.sources}, {sides.targets}};
  };
  corpus.train = find("Training", brief.train);
  corpus.dev = find("Dev", brief.dev);
  corpus.test = find("Test", brief.test);
  // A word may well be its own pronunciation, and a short lemma have a long form.
  if (brief.task != Task::translation)
    corpus.cleaning = {.remove_copies = false, .max_length_ratio = std::nullopt};
  const size_t pairs = PrepareCorpus(corpus).splits().train.size();
  if (pairs < kFewestPairs) {
    throw InputError("{} has {} to train on, and a model needs at least {}",
                     brief.train[0].string(), count_of(pairs, "pair"), kFewestPairs);
  }
  // Enough to tell checkpoints apart, but a small corpus cannot spare many.
  constexpr size_t kLargestDevSet = 1000;
  if (corpus.dev.empty())
    corpus.dev_size = static_cast<double>(std::clamp<size_t>(pairs / 15, 2, kLargestDevSet));
  return corpus;
}

double usual_minutes(const Brief& brief, size_t pairs) {
  constexpr size_t kFewWords = 2000;
  if (brief.task == Task::translation || brief.from) return 30;
  return pairs < kFewWords ? 5 : 10;
}

}  // namespace

std::string new_experiment(const Brief& brief, const Registry& registry, const Say& say) {
  if (brief.fast && brief.task != Task::ud) throw InputError("--fast is for ud");
  if (annotates(brief.task)) return new_annotator_experiment(brief, registry, say);
  if (!brief.related.empty() || brief.lexicon)
    throw InputError("--related and --lexicon are for ud, ner and constituency");
  if (brief.train.size() > 2)
    throw InputError("--train takes a table, or a file of sources and one of targets");
  const std::string name = yaml_string(brief.file.stem());
  const PrepareCorpus::Args corpus = find_corpus(brief, say);
  const std::string corpus_lines = corpus_yaml(corpus, brief.file);
  const PrepareCorpus::Splits data = PrepareCorpus(corpus).splits();
  say(fmt::format("Pairs: {} to train on, {} for dev{}, {} to test on. Removed: {}",
                  data.train.size(), data.dev.size(), corpus.dev.empty() ? " (split off)" : "",
                  data.test.size(), data.removed.describe()));
  say(fmt::format("First pair: {} → {}", data.train[0].source, data.train[0].target));
  say("Machine: " + describe_platform());

  const double minutes = brief.minutes.value_or(usual_minutes(brief, data.train.size()));
  const Situation situation{data, 60 * minutes, brief.threads, registry};
  const Plan plan = brief.from ? plan_tuning(brief.task, StartingPoint(brief, say), situation)
                    : brief.task == Task::translation ? plan_translation(situation)
                                                      : plan_words(brief.task, situation);
  say("Model: " + plan.summary);
  say(describe_time(plan.updates, plan.seconds, situation.seconds, plan.pace));
  using fmt::literals::operator""_a;
  return fmt::format(
      kExperimentTemplate, "task"_a = kTaskNames.at(static_cast<size_t>(brief.task)),
      "name"_a = name, "corpus"_a = corpus_lines, "globals"_a = plan.sketch.globals,
      "tasks"_a = plan.sketch.tasks, "model"_a = plan.sketch.model,
      "training"_a = plan.sketch.training, "updates"_a = plan.updates,
      "minutes"_a = plan.seconds / 60, "threads"_a = count_of(brief.threads, "thread"),
      "report_every"_a = round_count(static_cast<double>(plan.sentences_between_checkpoints) / 10),
      "dev_every"_a = plan.sentences_between_checkpoints, "dev_tasks"_a = plan.dev_tasks,
      "metrics"_a = plan.metrics, "scored"_a = data.test.empty() ? "dev" : "test");
}

}  // namespace xtrain::starter
