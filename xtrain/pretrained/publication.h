#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "xtrain/models/exportable.h"
#include "xtrain/nn/transformer_stack.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain {

// A model that began as a published one, ready to be written for other programs.
struct Publication {
  hub::Architecture architecture() const;
  std::unique_ptr<hub::Tokenizer> tokenizer() const;
  // Changes one of the JSON files, which begins empty if there is none.
  void edit(const std::string& file, const std::function<void(nlohmann::json&)>& change);

  std::string source;
  hub::Files files;  // config.json, the tokenizer's files and any generation_config.json.
  std::vector<nn::StackOptions> stacks;  // The encoder's, and any decoder's.
  NamedWeights weights{};  // By a Backbone's names. Tables have a row for each of the files' ids.
  NamedWeights head{};     // A tagger's, by their published names.
  std::vector<std::string> remarks{};  // What a user must know to get xtrain's results with it.
};

// A folder as the transformers package saves one.
void save_for_transformers(Publication model, const Path& folder);
// A CTranslate2 translator or encoder, with the tokenizer's files.
void save_for_ctranslate2(Publication model, const Path& folder);

}  // namespace xtrain
