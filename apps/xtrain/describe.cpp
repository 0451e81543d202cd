#include "xtrain/config/describe.h"

#include "apps/xtrain/commands.h"

namespace xtrain::app {

void add_describe(CLI::App& app, const Registry& registry) {
  struct Options {
    std::string tag;
    bool markdown = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("describe", "List the components, or explain one");
  CLI::Option* tag = command.add_option("TAG", options->tag, "Such as Transformer");
  command.add_flag("--markdown", options->markdown, "Print the whole reference page")
      ->excludes(tag);
  command.callback([options, &registry] {
    if (options->markdown) return standard_output().write(write_reference(registry));
    standard_output().write(options->tag.empty() ? describe_all(registry)
                                                 : describe_tag(registry, options->tag));
  });
}

void add_schema(CLI::App& app, const Registry& registry) {
  app.add_subcommand("schema", "Print a JSON Schema of experiment files, for editors")
      ->callback(
          [&registry] { standard_output().write(write_schema(registry, Experiment::spec.tag)); });
}

}  // namespace xtrain::app
