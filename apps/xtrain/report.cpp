#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/reports/run_page/run_page.h"

namespace xtrain::app {

void add_report(CLI::App& app, const Registry& registry) {
  struct Options {
    std::vector<std::string> paths;
    std::string output;
    bool overwrite = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand("report", "Write an HTML page about one run or many");
  command.add_option("PATH", options->paths, "Model files or packs, or folders to search for them")
      ->required();
  command.add_option("-o,--output", options->output, "The page to write")->required();
  add_overwrite_flag(command, options->overwrite);
  command.callback([options, &registry] {
    const std::vector<Path> paths(options->paths.begin(), options->paths.end());
    const size_t count = write_run_page(paths, options->output, registry, options->overwrite);
    log::info("Saved a report of {} as {}", count_of(count, "run"), options->output);
  });
}

}  // namespace xtrain::app
