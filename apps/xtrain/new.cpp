#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/base/outputs.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/starter/new_experiment.h"
#include "xtrain/text/line_writer.h"

namespace xtrain::app {
namespace {

struct NewCommand {
  std::string task;
  starter::Brief brief;
  bool overwrite = false;
};

void write_new_experiment(NewCommand options, const Registry& registry) {
  starter::Brief& brief = options.brief;
  brief.task = static_cast<starter::Task>(std::ranges::find(starter::kTaskNames, options.task) -
                                          starter::kTaskNames.begin());
  if (brief.file.extension() != ".yaml" && brief.file.extension() != ".yml")
    throw InputError("-o takes a name such as my-model.yaml, after which the model is named");
  OutputScope::Writer writer{.overwrite = options.overwrite};
  for (const auto* files : {&brief.train, &brief.dev, &brief.test, &brief.related}) {
    for (const Path& file : *files) writer.inputs.push_back(file_behind(file));
  }
  if (brief.lexicon) writer.inputs.push_back(file_behind(*brief.lexicon));
  const auto in_scope = [&](const auto& work) {
    const OutputScope scope(writer);
    work();
  };
  in_scope([&] { prepare_output(brief.file); });

  start_runtime(brief.threads);
  log::show_nothing();  // The trial run's log would be taken for the real one's.
  const auto say = [](const std::string& finding) { standard_output().write(finding + "\n"); };
  const std::string text = starter::new_experiment(brief, registry, say);
  in_scope([&] { save_output(brief.file, text); });
  const Path model = brief.file.parent_path() / "models" / with_suffix(brief.file.stem(), ".mod");
  say(fmt::format("Wrote {}. Run it with xtrain to train {}", brief.file.string(), model.string()));
}

}  // namespace

void add_new(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<NewCommand>();
  starter::Brief& brief = options->brief;
  CLI::App& command =
      *app.add_subcommand("new", "Write an experiment that fits your data and time");
  command.add_option("TASK", options->task, "What the model is to do")
      ->required()
      ->check(CLI::IsMember(
          std::vector<std::string>(starter::kTaskNames.begin(), starter::kTaskNames.end())));
  command
      .add_option("--train", brief.train,
                  "A table (TSV, CSV, JSON lines, TMX or XLSX), perhaps with its columns, as in "
                  "news.xlsx#fr,bam; or a file of sources and one of targets. For ud, ner and "
                  "constituency: files of CoNLL-U, of columns, or of trees in brackets")
      ->required();
  command
      .add_option("--dev", brief.dev,
                  "The same, to choose a checkpoint; by default it is split off")
      ->expected(1, 2);
  command.add_option("--test", brief.test, "The same, for the final score")->expected(1, 2);
  command.add_option("--related", brief.related,
                     "For ud, ner and constituency: other treebanks to learn from as well");
  command.add_option("--lexicon", brief.lexicon,
                     "For the same: a table of forms, perhaps with their lemmas and tags");
  CLI::Option* from = command.add_option(
      "--from", brief.from, "Fine-tune this published model: a name on the hub, or a folder");
  command
      .add_option("--src-lang", brief.src_lang, "For M2M-100, NLLB or mBART-50: the sources' code")
      ->needs(from);
  command.add_option("--trg-lang", brief.trg_lang, "And the targets'")->needs(from);
  command
      .add_option("--new-lang", brief.new_languages,
                  "Add a code that the model lacks, starting as that of a related language")
      ->type_name("CODE=RELATED")
      ->allow_extra_args(false)
      ->needs(from);
  command
      .add_flag("--fast", brief.fast,
                "For ud: a small pipeline that annotates several times as fast, a little less well")
      ->excludes(from);
  command
      .add_option("--minutes", brief.minutes,
                  "How long the run may take; by default 30, but 5 or 10 for a new model of "
                  "inflection or g2p")
      ->check(CLI::Range(0.01, 1e5));
  command.add_option("-o,--output", brief.file, "NAME.yaml, which trains models/NAME.mod")
      ->required();
  add_overwrite_flag(command, options->overwrite);
  add_threads_option(command, brief.threads);
  command.callback([options, &registry] { write_new_experiment(*options, registry); });
}

}  // namespace xtrain::app
