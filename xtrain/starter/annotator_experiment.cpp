#include "xtrain/starter/annotator_experiment.h"

#include <fmt/ranges.h>
#include <cmath>
#include "xtrain/base/strings.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/starter/annotated_corpus.h"
#include "xtrain/starter/annotator_design.h"
#include "xtrain/starter/plan.h"
#include "xtrain/starter/yaml_names.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::starter {
namespace {

// A published encoder has time for few passes, and scoring the dev set takes as long as a third of
// one.
int checkpoints_for(const AnnotatorDesign& design) { return design.is_pretrained() ? 2 : 5; }

constexpr std::string_view kAnnotatorTemplate = R"(!Experiment
name: {name}
exp_global: !ExpGlobal
  dropout: {dropout}
{globals}  loss_comb_method: token
  placeholders:
{placeholders}{preproc}model: {model}train: !SameBatchMultiTaskTrainingRegimen
  tasks:
    - !SimpleTrainingTask
      name: annotator
      {corpus}
      batcher: {batcher}
{schedule}{second_task}  trainer: {trainer})";

constexpr std::string_view kSegmenterTask = R"(    - !SimpleTrainingTask
      name: segmenter
      model: !Ref model.segmenter
      {}
      batcher: {}
      train_loss_tracker: !TrainLossTracker {{report_every: 1000000}}
)";

// What differs between the trial and the real experiment.
struct Outline {
  std::string name;
  std::string placeholders;
  std::string preproc;
  std::string train_files;
  std::string corpus;  // Arguments of a training task.
  std::string schedule;
};

std::string annotator_yaml(const AnnotatorDesign& design, const Outline& outline) {
  using fmt::literals::operator""_a;
  const bool has_two_tasks = design.has_steps() && design.has_segmenter();
  return fmt::format(
      kAnnotatorTemplate, "name"_a = outline.name, "dropout"_a = design.dropout(),
      "globals"_a = design.globals(), "placeholders"_a = outline.placeholders,
      "preproc"_a = outline.preproc, "model"_a = design.model(outline.train_files),
      "corpus"_a = outline.corpus,
      "batcher"_a = design.has_steps() ? design.batcher() : design.batcher_of_passages(),
      "schedule"_a = outline.schedule,
      "second_task"_a =
          has_two_tasks ? fmt::format(kSegmenterTask, outline.corpus, design.batcher_of_passages())
                        : "",
      "trainer"_a = design.trainer());
}

// The tables of words and features grow with the corpus and cost time in each update, so the trial
// has all of it, or of a large one a good part.
Pace time_annotator(const AnnotatorDesign& design, const Brief& brief,
                    std::span<const std::string> records, const Registry& registry) {
  constexpr size_t kMostTrialSentences = 15'000;
  const size_t stride = (records.size() / kMostTrialSentences) + 1;
  Trial trial{.setup_factor = static_cast<double>(stride)};
  for (size_t i = 0; i < records.size(); i += stride)
    trial.files["train"].append(records[i]).append("\n\n");
  std::string placeholders = "    TRAIN: \"{EXP_DIR}/train\"\n";
  if (brief.lexicon)
    placeholders += fmt::format("    LEXICON: {}\n", yaml_string(absolute(*brief.lexicon)));
  trial.experiment = annotator_yaml(
      design, {"trial", placeholders, "", "\"{TRAIN}\"", "src_file: \"{TRAIN}\"",
               fmt::format(R"(      run_for_steps: 400
      run_for_minutes: {}
      dev_every_epochs: 1000000
      train_loss_tracker: !TrainLossTracker {{report_every: 1}}
)",
                           design.is_pretrained() ? kTrialMinutesOfTuning : kTrialMinutes)});
  Pace pace = measure_pace(trial, registry);
  pace.epochs /= trial.setup_factor;
  return pace;
}

std::string files_in_yaml(std::span<const InputFile> files, const Path& experiment) {
  std::vector<std::string> names;
  for (const InputFile& file : files) names.push_back(file_in_yaml(file.path, experiment));
  return fmt::format("[{}]", fmt::join(names, ", "));
}

// A small main treebank is seen more often than its size would have it.
double share_of_main(const PrepareTreebank::Splits& sets) {
  const double main = std::sqrt(static_cast<double>(sets.train.size()));
  const double related = std::sqrt(static_cast<double>(sets.related.size()));
  return std::max(main / (main + related), main * main / ((main * main) + (related * related)));
}

Outline outline_of_files(const Brief& brief, const AnnotatedCorpus& corpus) {
  Outline outline{yaml_string(brief.file.stem()), "", "", "\"{TRAIN}\"",
                  "src_file: \"{TRAIN}\"",        ""};
  const auto name = [&](std::string_view placeholder, const std::string& value) {
    outline.placeholders += fmt::format("    {}: {}\n", placeholder, value);
  };
  if (corpus.needs_preparing()) name("DATA", "\"{EXP_DIR}/models/{EXP}.corpus\"");
  name("TRAIN",
       corpus.needs_preparing() ? "\"{DATA}/train\"" : file_in_yaml(brief.train[0], brief.file));
  name("DEV", brief.dev.empty() ? "\"{DATA}/dev\"" : file_in_yaml(brief.dev[0], brief.file));
  if (!brief.test.empty()) name("TEST", file_in_yaml(brief.test[0], brief.file));
  if (brief.lexicon) name("LEXICON", file_in_yaml(*brief.lexicon, brief.file));
  if (!corpus.needs_preparing()) return outline;

  const PrepareTreebank::Args& task = corpus.preparation;
  outline.preproc = fmt::format(
      "preproc: !PreprocRunner\n  tasks:\n    - !PrepareTreebank\n      train: {}\n      folder: "
      "\"{{DATA}}\"\n",
      files_in_yaml(task.train, brief.file));
  if (task.trees) outline.preproc += "      trees: true\n";
  if (task.dev_size > 0)
    outline.preproc +=
        fmt::format("      dev_size: {}  # These sentences are not trained on.\n", task.dev_size);
  if (task.related.empty()) return outline;
  outline.preproc += fmt::format("      related: {}\n", files_in_yaml(task.related, brief.file));
  outline.train_files = R"(["{TRAIN}", "{DATA}/related"])";
  const double share = std::min(share_of_main(corpus.sets), 0.999);
  outline.corpus = fmt::format(R"(corpora:
        - !Corpus {{src_file: "{{TRAIN}}", weight: {:.3g}}}
        - !Corpus {{src_file: "{{DATA}}/related", weight: {:.3g}}})",
                               share, 1 - share);
  return outline;
}

// A treebank is scored from raw text, as the CoNLL shared tasks were.
std::string scoring_yaml(Task task, std::span<const std::string> metrics, std::string_view file,
                         std::string_view indent) {
  std::string text =
      fmt::format("!AccuracyEvalTask\n{0}eval_metrics: {1}\n{0}src_file: \"{{{2}}}\"\n", indent,
                  fmt::join(metrics, ","), file);
  if (task == Task::ud)
    text += fmt::format("{}inference: !AnnotatingInference {{resegment: true}}\n", indent);
  return text;
}

struct AnnotatorTime {
  Pace pace;
  int64_t updates;
  double passes;
  double seconds;
};

// Takes the largest network that has the time to see the corpus often enough.
AnnotatorTime fit_to_time(AnnotatorDesign& design, const Brief& brief,
                          const AnnotatedCorpus& corpus, double seconds, const Registry& registry) {
  constexpr double kScoringCost = 0.5;  // Of a word, in words of training.
  const std::vector<std::string> records = corpus.all_training();
  const double scored_passes =
      static_cast<double>(((2 * checkpoints_for(design) + 1) * corpus.sets.dev.size()) +
                          corpus.test.size()) /
      static_cast<double>(records.size());
  while (true) {
    const Pace pace = time_annotator(design, brief, records, registry);
    const double pass_seconds = pace.seconds / pace.epochs;
    const double other_seconds = pace.setup_seconds + (kScoringCost * scored_passes * pass_seconds);
    const double passes =
        std::min(design.most_passes(),
                 std::max((0.95 * seconds) - other_seconds, seconds / 4) / pass_seconds);
    if (design.shrink_for(passes)) continue;
    design.plan_for(passes);
    const int64_t updates = round_count(passes / pace.epochs);
    return {pace, updates, passes, other_seconds + (static_cast<double>(updates) * pace.seconds)};
  }
}

}  // namespace

std::string new_annotator_experiment(const Brief& brief, const Registry& registry, const Say& say) {
  const AnnotatedCorpus corpus(brief);
  Outline outline = outline_of_files(brief, corpus);
  const AnnotationSurvey training(corpus.all_training(), corpus.format);
  const AnnotationSurvey dev(corpus.sets.dev, corpus.format);
  say("Format: " + corpus.format.description());
  say(fmt::format(
      "Sentences: {} to train on{}, {} for dev{}, {} to test on", corpus.sets.train.size(),
      brief.related.empty() ? "" : fmt::format(" and {} related", corpus.sets.related.size()),
      corpus.sets.dev.size(), brief.dev.empty() ? " (split off)" : "", corpus.test.size()));
  if (training.words_with_heads > 0 && training.words_with_heads < training.words)
    say(fmt::format("Heads: {} of {} words have one", training.words_with_heads, training.words));
  say("Machine: " + describe_platform());

  AnnotatorDesign design(brief.task, corpus.format, training,
                         brief.lexicon ? std::optional<std::string>("\"{LEXICON}\"") : std::nullopt,
                         brief.from ? std::make_optional<StartingPoint>(brief, say) : std::nullopt,
                         brief.fast);
  const double seconds = 60 * brief.minutes.value_or(30);
  const AnnotatorTime time = fit_to_time(design, brief, corpus, seconds, registry);
  say(fmt::format("Model: {}, for {:.3g} passes over the corpus", design.summary(), time.passes));
  say(describe_time(time.updates, time.seconds, seconds, time.pace));

  // A little over a share, so that the last checkpoint falls on the end.
  const int64_t examples = design.has_steps() ? training.sentences : training.passages;
  const int64_t dev_every =
      round_count(1.1 * time.passes * static_cast<double>(examples) / checkpoints_for(design));
  outline.schedule = fmt::format(
      R"(      run_for_steps: {}  # The run takes about {:.3g} minutes with {}, where this was written.
      train_loss_tracker: !TrainLossTracker {{report_every: {}}}
      dev_every: {}  # The checkpoint with the best first score is kept.
      dev_tasks:
        - {}{})",
      time.updates, time.seconds / 60, count_of(brief.threads, "thread"),
      round_count(static_cast<double>(dev_every) / 5), dev_every,
      scoring_yaml(brief.task, design.metrics(dev), "DEV", "          "),
      design.can_be_calibrated_on(dev) ? "        - !CalibrationTask {src_file: \"{DEV}\"}\n" : "");
  const bool has_test = !corpus.test.empty();
  return fmt::format(
      "# Written by `xtrain new {0}`. `xtrain describe TAG` explains each component.\n{1}evaluate: "
      "{2}  hyp_file: \"{{EXP_DIR}}/models/{{EXP}}.{3}.hyp\"\n  desc: {3}\n",
      kTaskNames.at(static_cast<size_t>(brief.task)), annotator_yaml(design, outline),
      scoring_yaml(brief.task,
                   design.metrics(has_test ? AnnotationSurvey(corpus.test, corpus.format) : dev),
                   has_test ? "TEST" : "DEV", "  "),
      has_test ? "test" : "dev");
}

}  // namespace xtrain::starter
