#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/experiment/saved_model.h"

namespace xtrain::app {

void add_export(CLI::App& app, const Registry& registry) {
  struct Options {
    std::string model_file;
    std::string folder;
    std::string format = "ctranslate2";
    LoadOptions load;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("export", "Write a model for CTranslate2 or Transformers");
  command.add_option("MODEL", options->model_file, std::string(kModelHelp))->required();
  command.add_option("-o,--output", options->folder, "A new folder")->required();
  command
      .add_option("--format", options->format,
                  "ctranslate2 (the default), or transformers for a Hugging Face folder")
      ->check(CLI::IsMember({"ctranslate2", "transformers"}));
  add_task_option(command, options->load.task);
  add_language_options(command, options->load.settings);
  command.callback([options, &registry] {
    const bool for_python = options->format == "transformers";
    export_model(options->model_file, options->load.settings, registry, options->load.task,
                 for_python ? ExportFormat::transformers : ExportFormat::ctranslate2,
                 options->folder);
    log::info("Wrote a {} model to {}", for_python ? "Transformers" : "CTranslate2",
              options->folder);
  });
}

}  // namespace xtrain::app
