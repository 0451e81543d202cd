#include <c10/util/Exception.h>

#include <algorithm>
#include <cstdio>
#include <new>

#include "apps/xtrain/commands.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"

namespace xtrain::app {
namespace {

// `xtrain FILE` is short for `xtrain run FILE`.
void name_the_command(const CLI::App& app, std::vector<std::string>& arguments) {
  if (arguments.empty())
    throw InputError("name an experiment file or a command\n\n{}", trim(app.help()));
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

int dispatch(std::vector<std::string> arguments) {
  const Registry registry = builtin_registry();
  CLI::App app("Trains translators from one YAML file: xtrain experiment.yaml", "xtrain");
  app.set_version_flag("--version", "xtrain " XTRAIN_VERSION);
  app.require_subcommand(1);
  add_run(app, registry);
  add_check(app, registry);
  add_predict(app, registry);
  add_evaluate(app, registry);
  add_average(app);
  add_describe(app, registry);
  add_schema(app, registry);

  name_the_command(app, arguments);
  std::ranges::reverse(arguments);  // As CLI11 wants them.
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

int fail(const char* prefix, const char* message, int status) {
  std::fprintf(stderr, "%s%s\n", prefix, message);
  return status;
}

}  // namespace
}  // namespace xtrain::app

int main(int argc, char** argv) {
  using xtrain::app::fail;
  xtrain::exit_on_signals();
  try {
    return xtrain::app::dispatch({argv + 1, argv + argc});
  } catch (const xtrain::ConfigError& error) {
    return fail("", error.what(), error.exit_status());
  } catch (const xtrain::Error& error) {
    return fail("error: ", error.what(), error.exit_status());
  } catch (const xtrain::Interrupted& interrupted) {
    return interrupted.exit_status();
  } catch (const c10::Error& error) {
    return fail("error: ", error.what_without_backtrace(), 1);
  } catch (const std::bad_alloc&) {
    return fail("error: ", "out of memory", 1);
  } catch (const std::exception& error) {
    return fail("error: ", error.what(), 1);
  }
}
