// xnmt's flags and environment variables, so that its users' scripts run as they are.
#include <cstdlib>

#include "apps/xtrain/commands.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::app {

namespace {

bool overwrite_log_is_on() {
  const char* variable = std::getenv("OVERWRITE_LOG");
  const std::string value = to_lower(trim(variable != nullptr ? variable : ""));
  if (value == "1" || value == "true" || value == "yes" || value == "on") return true;
  if (value.empty() || value == "0" || value == "false" || value == "no" || value == "off")
    return false;
  throw InputError("OVERWRITE_LOG must be 1 or 0, got '{}'", variable);
}

}  // namespace

void XnmtFlags::add_to(CLI::App& command) {
  constexpr const char* kGroup = "For xnmt's scripts";
  command
      .add_option(
          "--settings", settings,
          "debug: report every update. pretend: also train and decode one batch only, and "
          "change no file. unittest: log only warnings, and write under test/tmp by default")
      ->envname("XNMT_SETTINGS")
      ->check(CLI::IsMember({"standard", "debug", "unittest", "pretend"}))
      ->group(kGroup);
  const auto note = [](const std::string& flag, const std::string& reason) {
    return [=](const auto&...) { log::info("note: {} has no effect: {}", flag, reason); };
  };
  const std::string no_dynet = "xtrain runs on LibTorch, not DyNet";
  for (const char* name :
       {"seed", "mem", "autobatch", "devices", "gpu-ids", "gpus", "weight-decay", "profiling"}) {
    const std::string flag = std::string("--dynet-") + name;
    command
        .add_option_function<std::string>(
            flag, note(flag, no_dynet + (flag == "--dynet-seed" ? "; use --seed" : "")))
        ->group("");
  }
  for (const char* flag : {"--dynet-gpu", "--dynet-viz"}) {
    command.add_flag_callback(flag, note(flag, no_dynet))->group("");
  }
  command.add_option_function<std::string>("--backend", note("--backend", "xtrain has one"))
      ->check(CLI::IsMember({"dynet", "torch"}))
      ->group("");
  command
      .add_flag_callback(
          "--resume", note("--resume", "an experiment file's runs always go on where they stopped"))
      ->group("");
  command.add_flag("--gpu", gpu, "Short for --device cuda")->excludes("--device")->group(kGroup);
}

void XnmtFlags::apply(Request& request) {
  if (overwrite_log_is_on()) request.overwrite = true;
  if (settings == "debug" || settings == "pretend") {
    request.presets.push_back({"report_every", "1"});
  }
  if (settings == "pretend") {
    request.dry_run_folder = dry_run_folder.emplace().path();
    request.presets.insert(request.presets.end(),
                           {{"run_for_steps", "1", true}, {"max_num_sents", "1", true}});
  }
  if (settings == "unittest") {
    log::show_only_warnings();
    request.presets.insert(request.presets.end(), {{"model_file", "test/tmp/{EXP}.mod"},
                                                   {"log_file", "test/tmp/{EXP}.log"},
                                                   {"report_path", "test/tmp/{EXP}.report"}});
  }
}

}  // namespace xtrain::app
