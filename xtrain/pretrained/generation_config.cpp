#include "xtrain/pretrained/generation_config.h"

#include <map>

#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain {
namespace {

using hub::Json;

constexpr int kMostPublishedTokens = 100'000;

std::optional<int> whole_setting(const Json& settings, const char* key, int least, int most) {
  const Json& value = hub::json_member(settings, key);
  if (value.is_null()) return std::nullopt;
  if (value.is_number_integer() && value >= least && value <= most) return value.get<int>();
  throw hub::Malformed("{} must be a whole number from {} to {}", key, least, most);
}

// Reads a length from one of two keys: `in_all` counts the decoder's start token, and `of_new` does
// not.
std::optional<int> length_setting(const Json& settings, const char* in_all, const char* of_new,
                                  int least) {
  if (const auto length = whole_setting(settings, of_new, least, kMostPublishedTokens))
    return length;
  const auto length = whole_setting(settings, in_all, least, kMostPublishedTokens);
  return length ? std::optional(*length - 1) : std::nullopt;
}

std::vector<std::string> unsupported_settings(const Json& settings) {
  // No search writes the padding token, which is all that Marian's bad words are.
  const Json& padding = hub::json_member(settings, "pad_token_id");
  const std::map<std::string, Json> harmless{
      {"bad_words_ids", padding.is_number() ? Json::array({Json::array({padding})}) : Json()},
      {"begin_suppress_tokens", Json::array()},
      {"do_sample", false},
      {"encoder_no_repeat_ngram_size", 0},
      {"encoder_repetition_penalty", 1},
      {"exponential_decay_length_penalty", nullptr},
      {"num_beam_groups", 1},
      {"repetition_penalty", 1},
      {"sequence_bias", nullptr},
      {"suppress_tokens", Json::array()}};
  std::vector<std::string> keys;
  for (const auto& [key, usual] : harmless) {
    const Json& value = hub::json_member(settings, key.c_str());
    if (!value.is_null() && value != usual) keys.push_back(key);
  }
  return keys;
}

GenerationConfig generation_config_in(Json settings, Token vocab_size) {
  // Some releases wrote all their defaults into config.json, where they say nothing of the model.
  if (settings.contains("model_type")) {
    for (const auto& [key, usual] : {std::pair("max_length", 20), std::pair("num_beams", 1)}) {
      if (hub::json_member(settings, key) == usual) settings.erase(key);
    }
  }
  GenerationConfig config{
      .forced_first = whole_setting(settings, "forced_bos_token_id", 0, vocab_size - 1),
      .max_len = length_setting(settings, "max_length", "max_new_tokens", 1),
      .beam_size = whole_setting(settings, "num_beams", 1, 10'000),
      .no_repeat_ngram_size =
          whole_setting(settings, "no_repeat_ngram_size", 0, kMostPublishedTokens),
      .stops_early = hub::json_member(settings, "early_stopping") == true,
      .forces_end = !hub::json_member(settings, "forced_eos_token_id").is_null(),
      .unsupported = unsupported_settings(settings)};
  if (!config.forced_first && hub::json_member(settings, "force_bos_token_to_be_generated") == true)
    config.forced_first = whole_setting(settings, "bos_token_id", 0, vocab_size - 1).value_or(0);
  // The minimum length in transformers does not count </s>.
  if (const auto before_end = length_setting(settings, "min_length", "min_new_tokens", 0);
      before_end > 0) {
    config.min_len = before_end.value_or(0) + 1;
  }
  if (const Json& penalty = hub::json_member(settings, "length_penalty"); !penalty.is_null()) {
    if (!penalty.is_number()) throw hub::Malformed("length_penalty must be a number");
    config.length_penalty = penalty.get<double>();
  }
  return config;
}

}  // namespace

GenerationConfig read_generation_config(const std::string& json, Token vocab_size,
                                        const std::string& source) {
  try {
    return generation_config_in(hub::parse_json_object(json), vocab_size);
  } catch (const hub::Malformed& fault) {
    throw InputError("{}: generation_config.json, or without one config.json: {}", source,
                     fault.what());
  }
}

nlohmann::json generation_settings(const GenerationConfig& config) {
  nlohmann::json settings{{"num_beams", config.beam_size.value_or(1)}};
  if (config.forced_first) settings["forced_bos_token_id"] = *config.forced_first;
  if (config.min_len) settings["min_length"] = *config.min_len;
  if (config.max_len) settings["max_length"] = *config.max_len + 1;
  if (config.no_repeat_ngram_size) settings["no_repeat_ngram_size"] = *config.no_repeat_ngram_size;
  if (config.beam_size > 1) {
    settings["length_penalty"] = config.length_penalty.value_or(1);
    settings["early_stopping"] = config.stops_early;
  }
  return settings;
}

}  // namespace xtrain
