#pragma once

#include <deque>
#include <nlohmann/json.hpp>

#include "apps/xtrain/server/batch_queue.h"
#include "apps/xtrain/server/settings.h"
#include "xtrain/api/documents.h"

namespace xtrain::server {

// A request as the protocols see it, whether it came as JSON, as a form or in the URL.
struct Call {
  // An object. A client chooses how deep it is, so nothing may copy it or walk it by recursion.
  nlohmann::json fields;
  // Throws a Refusal if the time is up or the client has gone.
  std::function<void()> check;

  // Null if the field is missing or null.
  const nlohmann::json* find(const std::string& name) const;
  // These throw an InputError for a field of another type, and the second for a missing one.
  std::optional<std::string> text(const std::string& name) const;
  std::string required_text(const std::string& name) const;
};

class ServedModel {
 public:
  ServedModel(ModelToServe model, size_t most_waiting)
      : model_(std::move(model)),
        abilities_(model_.predictor.abilities()),
        queue_(model_.predictor, most_waiting) {}

  const std::string& name() const { return model_.name; }
  const Predictor& predictor() const { return model_.predictor; }
  const Abilities& abilities() const { return abilities_; }

  // A translator takes each value for a document.
  std::vector<Answer> answer(std::span<const Value> values, const Call& call,
                             PredictOptions options = {});

 private:
  ModelToServe model_;
  Abilities abilities_;
  BatchQueue queue_;
};

using Models = std::deque<ServedModel>;

// Each endpoint gives the JSON text of its answer. docs/server.md describes them.
// xtrain's own:
std::string list_models(Models& models, const Call& call);
std::string predict_any(Models& models, const Call& call);
// LibreTranslate's:
std::string list_languages(Models& models, const Call& call);
std::string translate(Models& models, const Call& call);
// UDPipe's:
std::string list_udpipe_models(Models& models, const Call& call);
std::string process(Models& models, const Call& call);

// Never fails: bytes that are not UTF-8 are replaced.
std::string as_text(const nlohmann::json& value);

}  // namespace xtrain::server
