
#include <algorithm>
#include <cstdio>
#include <new>

#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/failure.h"
#include "xtrain/experiment/plugins.h"
#include "xtrain/program.h"

namespace xtrain::app {
namespace {

// `xtrain FILE` is short for `xtrain run FILE`.
void name_the_command(const CLI::App& app, std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    throw InputError("name an experiment file or a command\n\n{}", trim(app.help()));
  }
  std::vector<std::string> known{"-h", "--help", "--version"};
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  const std::string& first = arguments[0];
  if (std::ranges::find(known, first) != known.end()) return;
  if (const std::string suggestion = suggest(first, known);
      !suggestion.empty() && !first.starts_with('-') && !exists(Path(first))) {
    throw InputError("'{}' is neither a file nor a command; {}", first, suggestion);
  }
  arguments.insert(arguments.begin(), "run");
}

// Loads and removes the --plugin options first, since even the help depends on what is registered.
void take_plugins(std::vector<std::string>& arguments, Registry& registry) {
  constexpr std::string_view kJoined = "--plugin=";
  for (auto at = arguments.begin(); at != arguments.end() && *at != "--";) {
    if (*at == "--plugin" && at + 1 != arguments.end()) {
      load_plugin(at[1], registry);
      at = arguments.erase(at, at + 2);
    } else if (at->starts_with(kJoined)) {
      load_plugin(at->substr(kJoined.size()), registry);
      at = arguments.erase(at);
    } else if (*at++ == "--plugin") {
      throw InputError("--plugin takes a shared library");
    }
  }
}

int dispatch(std::vector<std::string> arguments, void (*add_components)(Registry&)) {
  Registry registry = builtin_registry();
  if (add_components != nullptr) add_components(registry);
  take_plugins(arguments, registry);
  CLI::App app("Trains translators, taggers and parsers from one YAML file: xtrain experiment.yaml",
               "xtrain");
  app.set_version_flag("--version", "xtrain " XTRAIN_VERSION);
  app.require_subcommand(1);
  app.footer("Every command takes --plugin LIBRARY, which adds that library's components.");
  add_new(app, registry);
  add_run(app, registry);
  add_check(app, registry);
  add_predict(app, registry);
  add_serve(app, registry);
  add_worker(app, registry);
  add_evaluate(app, registry);
  add_average(app);
  add_pack(app, registry);
  add_export(app, registry);
  add_report(app, registry);
  add_describe(app, registry);
  add_schema(app, registry);

  name_the_command(app, arguments);
  std::ranges::reverse(arguments);  // CLI11 takes them in reverse.
  try {
    app.parse(arguments);
  } catch (const CLI::RuntimeError& reported) {
    return reported.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace
}  // namespace xtrain::app

int xtrain::run_program(int argc, char** argv, void (*add_components)(Registry&)) {
  xtrain::exit_on_signals();
  xtrain::log::set_printer([](std::string_view text) { xtrain::standard_output().write(text); });
  try {
    return xtrain::app::dispatch({argv + 1, argv + argc}, add_components);
  } catch (...) {
    const xtrain::Failure failure = xtrain::current_failure();
    std::fputs(failure.report.c_str(), stderr);
    return failure.status;
  }
}
