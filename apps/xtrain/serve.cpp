#include <cstdlib>
#include <map>

#include "apps/xtrain/commands.h"
#include "apps/xtrain/server/settings.h"
#include "xtrain/base/log.h"
#include "xtrain/experiment/published_model.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::app {
namespace {

constexpr const char* kKeyVariable = "XTRAIN_API_KEY";

struct ServeCommand {
  std::vector<std::string> models;
  std::vector<std::string> tasks;
  std::vector<std::string> src_tags;
  std::vector<std::string> src_langs;
  std::vector<std::string> trg_langs;
  LoadOptions load;  // A setting may begin with "NAME:".
  int threads = 1;
  server::Settings server;
};

using NamedValues = std::vector<std::pair<std::string, std::string>>;

NamedValues named_values(std::span<const std::string> arguments, std::string_view form) {
  NamedValues values;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.find('=');
    if (equals == 0 || equals == std::string::npos)
      throw InputError("expected {}, got '{}'", form, argument);
    const std::string name = argument.substr(0, equals);
    if (std::ranges::count(values, name, &NamedValues::value_type::first) > 0)
      throw InputError("{}: '{}' is given twice", form, name);
    values.emplace_back(name, argument.substr(equals + 1));
  }
  return values;
}

// A model on the hub has a name already. A path is not for clients to see.
NamedValues named_models(std::vector<std::string> arguments) {
  for (std::string& argument : arguments) {
    if (names_published_model(argument) && !exists(Path(argument)))
      argument = fmt::format("{0}={0}", argument);
  }
  return named_values(arguments, "NAME=MODEL");
}

std::vector<server::ModelToServe> load_models(const ServeCommand& options,
                                              const Registry& registry) {
  const NamedValues files = named_models(options.models);
  std::map<std::string, std::pair<LoadOptions, PredictOptions>> own;
  for (const auto& [name, file] : files)
    own[name].first = {.device = options.load.device, .precision = options.load.precision};
  const auto options_of = [&](const std::string& name) -> auto& {
    if (!own.contains(name)) throw InputError("no model is served under the name '{}'", name);
    return own[name];
  };
  for (const auto& [name, task] : named_values(options.tasks, "--task NAME=TASK"))
    options_of(name).first.task = task;
  for (const auto& [name, tag] : named_values(options.src_tags, "--src-tag NAME=TAG"))
    options_of(name).second.src_tag = tag;
  for (const auto& [name, code] : named_values(options.src_langs, "--src-lang NAME=CODE"))
    options_of(name).first.settings.push_back(language_setting("src_lang", code));
  for (const auto& [name, code] : named_values(options.trg_langs, "--trg-lang NAME=CODE"))
    options_of(name).first.settings.push_back(language_setting("trg_lang", code));
  for (const std::string& setting : options.load.settings) {
    if (const size_t colon = setting.find(':'); colon < setting.find('=')) {
      options_of(setting.substr(0, colon)).first.settings.push_back(setting.substr(colon + 1));
    } else {
      for (auto& [name, both] : own) both.first.settings.push_back(setting);
    }
  }

  std::vector<server::ModelToServe> models;
  for (const auto& [name, file] : files) {
    auto& [load, predict] = own[name];
    models.push_back({name, Predictor::load(file, load, registry), predict.src_tag});
    // A limit that was saved for a run's evaluation would count across the clients of a batch.
    if (models.back().predictor.sentence_limit()) {
      load.settings.emplace_back("model.inference.max_num_sents=null");
      models.back().predictor = Predictor::load(file, load, registry);
    }
    predict.names.src_tag = "--src-tag";
    models.back().predictor.predict(std::span<const Value>(), predict);  // Refuses a wrong tag now.
  }
  return models;
}

void serve(const ServeCommand& options, const Registry& registry) {
  start_runtime(options.threads);
  choose_device(options.load.device);
  std::vector<server::ModelToServe> models = load_models(options, registry);
  log::show_nothing();  // A warning may quote a client's text.
  server::serve(std::move(models), options.server);
}

}  // namespace

void add_serve(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<ServeCommand>();
  server::Settings& settings = options->server;
  CLI::App& command = *app.add_subcommand(
      "serve", "Serve models over HTTP, with the APIs of LibreTranslate and UDPipe and a page");
  command.add_option("MODELS", options->models, "A translator named de-en serves that pair")
      ->type_name("NAME=MODEL")
      ->required();
  command.add_option("--host", settings.host, "The address to listen on; 0.0.0.0 is all")
      ->capture_default_str();
  command.add_option("--port", settings.port, "0 takes any that is free")
      ->capture_default_str()
      ->check(CLI::Range(0, 65535));
  const CLI::Option* key =
      command
          .add_option("--api-key", settings.api_key,
                      "What clients must send; the variable keeps it out of `ps`")
          ->envname(kKeyVariable);
  const auto add_list = [&](const std::string& flag, std::vector<std::string>& values,
                            const std::string& type, const std::string& help) {
    command.add_option(flag, values, help)->type_name(type)->allow_extra_args(false);
  };
  add_list("--allow-host", settings.allowed_hosts, "NAME",
           "A further name of this server, as behind a proxy");
  add_list("--allow-origin", settings.allowed_origins, "URL",
           "A site whose pages may call it, or *");
  command
      .add_option("--max-request-bytes", settings.max_request_bytes, "A larger request gets 413")
      ->capture_default_str()
      ->check(CLI::Range(1, 16 << 20));
  command
      .add_option("--max-queue", settings.max_queue,
                  "Requests that may wait for a model; more get 503")
      ->capture_default_str()
      ->check(CLI::Range(1, 4096));
  command.add_option("--timeout", settings.timeout, "Seconds until a request gets 504")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  add_list("--src-tag", options->src_tags, "NAME=TAG", "Put before each sentence for that model");
  add_list("--src-lang", options->src_langs, "NAME=CODE",
           "The language that a multilingual model reads");
  add_list("--trg-lang", options->trg_langs, "NAME=CODE", "And the one that it writes");
  add_list("--task", options->tasks, "NAME=TASK", "Use the model of that training task");
  add_set_option(
      command, options->load.settings,
      "de-en:model.inference.search_strategy.beam_size=1, or without NAME: for all models");
  add_precision_option(command, options->load.precision);
  add_threads_option(command, options->threads);
  add_device_option(command, options->load.device);
  command.callback([options, key, &registry] {
    // CLI11 takes an empty value for none, which would leave the server open.
    if (!options->server.api_key && (key->count() > 0 || std::getenv(kKeyVariable) != nullptr))
      throw InputError("the API key is empty");
    serve(*options, registry);
  });
}

}  // namespace xtrain::app
