#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "xtrain/api/documents.h"
#include "xtrain/api/predictor.h"

// The JSON that `predict --json`, the server and the Python module share. docs/json.md describes
// it.
namespace xtrain {

// One object for each answer, as text without line breaks.
std::vector<std::string> answers_as_json(std::span<const Answer> answers,
                                         const Predictor& predictor);

// What a model predicts and can do.
nlohmann::json describe_model(const Predictor& predictor);

// Reads a list of strings, of {"text", "factors", "prefix"} and of {"words"}. Throws an InputError.
std::vector<Value> values_from_json(const nlohmann::json& inputs);

}  // namespace xtrain
