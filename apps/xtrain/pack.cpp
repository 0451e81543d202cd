#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/experiment/pack_model.h"

namespace xtrain::app {

void add_pack(CLI::App& app, const Registry& registry) {
  struct Options {
    std::string model_file;
    std::string output;
    PackOptions pack;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *app.add_subcommand("pack", "Make a model into one file to hand on, and print its card");
  command.add_option("MODEL", options->model_file, "The model_file of a run, or a pack")
      ->required();
  command.add_option("-o,--output", options->output, "The pack to write, a zip file")->required();
  command.add_option("--note", options->pack.note, "For the card, such as a licence and credit");
  add_overwrite_flag(command, options->pack.overwrite);
  command.callback([options, &registry] {
    const std::string card =
        pack_model(options->model_file, options->output, registry, options->pack);
    // Such an output may be standard output itself.
    if (is_stream(options->output)) return log::info("{}", card);
    standard_output().write(card);
    log::info("Saved the pack as {}", options->output);
  });
}

}  // namespace xtrain::app
