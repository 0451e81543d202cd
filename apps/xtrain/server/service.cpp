#include "apps/xtrain/server/service.h"

#include <fmt/ranges.h>

#include "apps/xtrain/server/refusal.h"
#include "xtrain/api/answer_json.h"
#include "xtrain/api/control_json.h"

namespace xtrain::server {
namespace {

ServedModel& model_named(Models& models, const std::optional<std::string>& name) {
  std::vector<std::string> names;
  for (ServedModel& model : models) {
    if (name ? model.name() == *name : models.size() == 1) return model;
    names.push_back(model.name());
  }
  throw Refusal(name ? 404 : 400, "'model' must be one of {}", fmt::join(names, ", "));
}

}  // namespace

const nlohmann::json* Call::find(const std::string& name) const {
  const auto found = fields.find(name);
  return found == fields.end() || found->is_null() ? nullptr : &*found;
}

std::optional<std::string> Call::text(const std::string& name) const {
  const nlohmann::json* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string()) throw InputError("'{}' must be a string", name);
  return *value;
}

std::string Call::required_text(const std::string& name) const {
  if (find(name) == nullptr) throw InputError("the request has no '{}'", name);
  return text(name).value();
}

std::vector<Answer> ServedModel::answer(std::span<const Value> values, const Call& call,
                                        PredictOptions options) {
  if (!options.src_tag) options.src_tag = model_.src_tag;
  const auto predict = [&](std::span<const Value> own) {
    return queue_.predict(own, options, call.check);
  };
  return abilities_.translates ? translate_documents(values, predict) : as_answers(predict(values));
}

std::string list_models(Models& models, const Call& /*call*/) {
  nlohmann::json list = nlohmann::json::array();
  for (const ServedModel& model : models) {
    list.push_back(describe_model(model.predictor()));
    list.back()["name"] = model.name();
  }
  return as_text({{"models", list}});
}

std::string predict_any(Models& models, const Call& call) {
  for (const auto& field : call.fields.items()) {
    constexpr std::array kFields{"model", "inputs", "src_tag", "api_key"};
    if (std::ranges::count(kFields, field.key()) + std::ranges::count(kControlFields, field.key()) >
        0)
      continue;
    throw InputError("the request has an unknown field; it takes {}, {}", fmt::join(kFields, ", "),
                     fmt::join(kControlFields, ", "));
  }
  ServedModel& model = model_named(models, call.text("model"));
  const nlohmann::json* inputs = call.find("inputs");
  if (inputs == nullptr) throw InputError("the request has no 'inputs'");
  std::vector<Value> values =
      inputs->is_string() ? std::vector<Value>{Text{*inputs}} : values_from_json(*inputs);
  add_prefix_from_json(call.fields, values);
  const std::vector<Answer> answers = model.answer(
      values, call, {.src_tag = call.text("src_tag"), .control = control_from_json(call.fields)});
  return fmt::format(R"({{"model":{},"results":[{}]}})", as_text(model.name()),
                     fmt::join(answers_as_json(answers, model.predictor()), ","));
}

std::string as_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace xtrain::server
