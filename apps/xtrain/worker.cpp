// The process behind a model in Python. It speaks lines of JSON on its standard streams:
//
//   first  <- the model, as describe_model() gives it
//   then   -> {"inputs": [...], "first_index": 0, "src_tag": null, "document": false,
//              "glossary_file": null}, with any of kControlFields
//          <- {"count": n} and n answers, or {"error": message, "status": exit status}
//
// The protocol is private to one release: the module brings its own program.
#include <iostream>
#include <nlohmann/json.hpp>

#include "apps/xtrain/commands.h"
#include "xtrain/api/answer_json.h"
#include "xtrain/api/control_json.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/failure.h"
#include "xtrain/store/score_json.h"

namespace xtrain::app {
namespace {

std::string reply_to(const std::string& line, const Predictor& predictor) try {
  const auto request = nlohmann::json::parse(line);
  PredictOptions options{.first_index = request.at("first_index")};
  if (!request.at("src_tag").is_null()) options.src_tag = request["src_tag"];
  options.control = control_from_json(request);
  if (!request.at("glossary_file").is_null())
    options.control.glossary = Glossary::read(request["glossary_file"].get<std::string>());
  const auto predict = [&](std::span<const Value> values) {
    return predictor.predict(values, options);
  };
  const std::vector<Value> values = values_from_json(request.at("inputs"));
  const bool document = request.at("document");
  if (document && !predictor.abilities().translates)
    throw InputError("document=True is for translators of plain text");
  const std::vector<Answer> answers =
      document ? translate_documents(values, predict) : as_answers(predict(values));
  return json_text({{"count", answers.size()}}) + join_lines(answers_as_json(answers, predictor));
} catch (...) {
  const Failure failure = current_failure();
  return json_text({{"error", failure.report}, {"status", failure.status}});
}

void work(const ModelOptions& options, const Registry& registry) {
  const Predictor predictor = options.load(registry);
  const File output = standard_output();
  output.write(json_text(describe_model(predictor)));
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) output.write(reply_to(line, predictor));
}

}  // namespace

void add_worker(CLI::App& app, const Registry& registry) {
  const auto options = std::make_shared<ModelOptions>();
  CLI::App& command = *app.add_subcommand("worker", "Predict for the Python module");
  command.group("");  // Not in the help.
  options->add_to(command);
  command.callback([options, &registry] { work(*options, registry); });
}

}  // namespace xtrain::app
