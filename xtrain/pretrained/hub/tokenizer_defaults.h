#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace xtrain::hub {

// What a type of model uses unless its files say otherwise. An empty token is one that it lacks.
struct TokenizerDefaults {
  std::string algorithm;
  std::vector<std::string> files;  // Used without tokenizer.json. The first has the vocabulary.
  std::string unknown, opening, closing, padding, mask;
};

TokenizerDefaults tokenizer_defaults(std::string_view model_type, const std::string& source);

}  // namespace xtrain::hub
