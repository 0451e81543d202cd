#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "xtrain/text/token.h"

namespace xtrain {

// A published model's generation settings. Lengths count the tokens that the decoder writes, a
// forced one and </s> included.
struct GenerationConfig {
  std::optional<Token> forced_first{};  // By its published id.
  std::optional<int> min_len{};
  std::optional<int> max_len{};
  std::optional<int> beam_size{};
  std::optional<int> no_repeat_ngram_size{};
  std::optional<double> length_penalty{};
  bool stops_early = false;
  bool forces_end = false;
  std::vector<std::string> unsupported{};  // Keys that would change its outputs in Python.
};

// From generation_config.json, or from config.json. Throws an InputError that names `source`.
GenerationConfig read_generation_config(const std::string& json, Token vocab_size,
                                        const std::string& source);

// Those keys of a generation_config.json that say the same.
nlohmann::json generation_settings(const GenerationConfig& config);

}  // namespace xtrain
