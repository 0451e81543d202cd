#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/experiment/saved_model.h"
#include "xtrain/models/ctranslate2_export.h"

namespace xtrain::app {

void add_export(CLI::App& app, const Registry& registry) {
  struct Options {
    std::string model_file;
    std::string folder;
    std::optional<std::string> task;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("export", "Write a Transformer as a CTranslate2 model");
  command.add_option("MODEL", options->model_file, "The model_file of a run, or a pack")
      ->required();
  command.add_option("-o,--output", options->folder, "A new folder")->required();
  add_task_option(command, options->task);
  command.callback([options, &registry] {
    export_to_ctranslate2(*load_model(options->model_file, {}, registry, options->task),
                          options->folder);
    log::info("Wrote a CTranslate2 model to {}", options->folder);
  });
}

}  // namespace xtrain::app
