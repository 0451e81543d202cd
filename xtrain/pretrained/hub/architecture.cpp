#include "xtrain/pretrained/hub/architecture.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

constexpr int64_t kLargestCount = 10'000'000;

// Reads the keys of a config.json, and checks their types and ranges.
class ConfigReader {
 public:
  ConfigReader(const std::string& text, std::string source) : source_(std::move(source)) {
    try {
      json_ = parse_json_object(text);
    } catch (const Malformed& fault) {
      throw InputError("{}: config.json: {}", source_, fault.what());
    }
  }

  // `derived` is the default of a key that has no usual value.
  int64_t count(const ConfigKey<int64_t>& key, int64_t least = 1, int64_t most = kLargestCount,
                int64_t derived = 0) const {
    const nlohmann::json value = find(key.name, key.usual.value_or(derived));
    if (value.is_number_integer() && value >= least && value <= most) return value;
    fail(key.name, fmt::format("a whole number from {} to {}", least, most));
  }

  double fraction(const ConfigKey<double>& key) const {
    const nlohmann::json value = find(key.name, key.usual.value());
    if (value.is_number() && value >= 0 && value < 1) return value;
    fail(key.name, "a number from 0 to below 1");
  }

  double positive(const ConfigKey<double>& key, double derived = 0) const {
    const nlohmann::json value = find(key.name, key.usual.value_or(derived));
    if (value.is_number() && value > 0) return value;
    fail(key.name, "a number above 0");
  }

  // Empty if the key is absent.
  std::vector<std::string> texts(const char* key) const {
    std::vector<std::string> all;
    for (const nlohmann::json& item : at(key)) {
      if (!item.is_string()) fail(key, "a list of strings");
      all.push_back(item);
    }
    return all;
  }

  bool flag(const ConfigKey<bool>& key, bool derived = false) const {
    const nlohmann::json value = find(key.name, key.usual.value_or(derived));
    if (!value.is_boolean()) fail(key.name, "true or false");
    return value;
  }

  std::string text(const ConfigKey<std::string>& key) const {
    const nlohmann::json value = find(key.name, key.usual.value());
    if (!value.is_string()) fail(key.name, "a string");
    return value;
  }

  Activation activation(const ConfigKey<std::string>& key, bool gates) const {
    using enum Activation;
    const std::map<std::string, Activation> known{
        {"relu", relu}, {"gelu", gelu},  {"gelu_new", gelu_tanh}, {"gelu_pytorch_tanh", gelu_tanh},
        {"silu", silu}, {"swish", silu}, {"gated-gelu", geglu},   {"gated-silu", swiglu}};
    const std::map<Activation, Activation> gated{
        {gelu, geglu_exact}, {gelu_tanh, geglu}, {silu, swiglu}};
    const auto found = known.find(text(key));
    if (found == known.end() || (gates && !gated.contains(found->second))) refuse(key.name);
    return gates ? gated.at(found->second) : found->second;
  }

  // Refuses any value but `usual`, for a key that selects a variant that xtrain lacks.
  void expect(const char* key, const nlohmann::json& usual) const {
    if (find(key, usual) != usual) refuse(key);
  }

  [[noreturn]] void fail(const char* key, std::string_view expected) const {
    throw InputError("{}: {} in config.json must be {}, got {}", source_, key, expected,
                     shown(key));
  }

  // Null if it is absent.
  const nlohmann::json& at(std::string_view key) const {
    const nlohmann::json* value = &json_;
    for (const std::string_view part : split(key, '.'))
      value = &json_member(*value, std::string(part).c_str());
    return *value;
  }

 private:
  nlohmann::json find(const char* key, const nlohmann::json& usual) const {
    if (key == nullptr) return usual;
    const nlohmann::json& found = at(key);
    if (found.is_null()) return usual;
    return found.is_structured() ? nlohmann::json(found.type()) : found;
  }

  std::string shown(const char* key) const { return find(key, nullptr).dump(); }

  [[noreturn]] void refuse(const char* key) const {
    throw InputError("{}: config.json has {} {}, which xtrain does not support", source_, key,
                     shown(key));
  }

  nlohmann::json json_;
  std::string source_;
};

Architecture::Stack read_stack_config(const ConfigReader& config, const ConfigKeys::Stack& keys,
                                      int64_t usual_layers = 0) {
  constexpr int64_t kMostLayers = 1000;
  return {config.count(keys.layers, 1, kMostLayers, usual_layers), config.count(keys.heads),
          config.count(keys.ff_dim)};
}

void read_positions_config(const ConfigReader& config, Architecture& model) {
  constexpr int64_t kMostSinusoids = 100'000;
  const ConfigKeys& keys = model.family->config;
  const LayerOptions& options = model.family->layers;
  if (options.positions == LayerOptions::Positions::relative) {
    model.distance_buckets = config.count(keys.distance_buckets, 4);
    model.farthest_distance =
        config.count(keys.farthest_distance, (model.distance_buckets / 2) + 1);
    return;
  }
  const int64_t skipped = options.positions_follow_padding ? model.padding + 1 : 0;
  const bool is_learned = options.positions == LayerOptions::Positions::learned;
  model.positions =
      config.count(keys.positions, skipped + 4, is_learned ? kLargestCount : kMostSinusoids) -
      skipped;
  model.unused_positions = options.extra_positions + skipped;
}

Architecture::Rotary read_rotary_config(const ConfigReader& config, const ConfigKeys::Rotary& keys,
                                        int64_t layers) {
  const auto base = [&](const auto& both) {
    return config.positive(both[0], config.positive(both[1]));
  };
  Architecture::Rotary rotary{
      base(keys.global_base), base(keys.local_base), config.count(keys.window) / 2, {}};
  const std::vector<std::string> types = config.texts(keys.layer_types);
  if (!types.empty() && std::ssize(types) != layers)
    config.fail(keys.layer_types, "a list with an entry for each layer");
  for (int64_t layer = 0; layer < layers; ++layer) {
    rotary.is_local.push_back(types.empty() ? layer % config.count(keys.global_every) != 0
                                            : types[layer] == "sliding_attention");
  }
  return rotary;
}

void read_vocabulary_config(const ConfigReader& config, Architecture& model) {
  const ConfigKeys& keys = model.family->config;
  model.vocab_size = static_cast<Token>(config.count(keys.vocab_size, 4));
  const Token last = model.vocab_size - 1;
  model.padding = static_cast<Token>(config.count(keys.padding, 0, last, last));
  model.decoder_start =
      static_cast<Token>(config.count(keys.decoder_start, 0, last, model.padding));
  model.scales_embeddings = config.flag(keys.scales_embeddings);
  const bool tied = config.flag(keys.ties_output);
  model.scales_output = config.flag(keys.scales_output, tied);
  // Newer files call every T5 tied, and tell the two kinds apart by the scaling.
  model.ties_output = tied && (keys.scales_output.name == nullptr || model.scales_output);
}

}  // namespace

Architecture read_architecture(const std::string& config_json, const std::string& source) {
  const ConfigReader config(config_json, source);
  Architecture model{.model_type = config.text({"model_type", ""})};
  model.family = &family_of(model.model_type, source);
  const ConfigKeys& keys = model.family->config;
  for (const auto& [key, value] : keys.required)
    config.expect(key, std::visit([](auto own) { return nlohmann::json(own); }, value));
  read_vocabulary_config(config, model);
  read_positions_config(config, model);
  model.dim = config.count(keys.dim);
  model.embedding_dim = config.count(keys.embedding_dim, 1, kLargestCount, model.dim);
  model.encoder = read_stack_config(config, keys.encoder);
  if (keys.rotary) model.rotary = read_rotary_config(config, *keys.rotary, model.encoder.layers);
  if (keys.decoder) model.decoder = read_stack_config(config, *keys.decoder, model.encoder.layers);
  model.activation = config.activation(keys.activation, model.family->layers.gates_activation);
  model.norm_epsilon = config.fraction(keys.norm_epsilon);
  model.dropout = config.fraction(keys.dropout);
  model.attention_dropout = config.fraction(keys.attention_dropout);
  model.activation_dropout = config.fraction(keys.activation_dropout);
  if (keys.head_dim.name != nullptr) model.head_dim = config.count(keys.head_dim);
  for (const Architecture::Stack& stack : {model.encoder, model.decoder.value_or(model.encoder)}) {
    if (model.head_dim || model.dim % stack.heads == 0) continue;
    throw InputError("{}: in config.json, the width {} is no multiple of {} heads", source,
                     model.dim, stack.heads);
  }
  if (model.rotary && model.dim / model.encoder.heads % 2 != 0)
    throw InputError(
        "{}: in config.json, the heads have an odd width, which rotary positions do not allow",
        source);
  return model;
}

int64_t Architecture::layer_weights() const {
  const auto of_stack = [&](const Stack& stack, int64_t attentions) {
    const int64_t inner = head_dim ? *head_dim * stack.heads : dim;
    return stack.layers * dim *
           ((4 * attentions * inner) + ((is_gated(activation) ? 3 : 2) * stack.ff_dim));
  };
  return of_stack(encoder, 1) + (decoder ? of_stack(*decoder, 2) : 0);
}

std::vector<std::string> read_tagger_labels(const std::string& config_json,
                                            const std::string& source) {
  const ConfigReader config(config_json, source);
  const auto is_tagger = [](const std::string& name) {
    return name.ends_with("ForTokenClassification");
  };
  if (std::ranges::none_of(config.texts("architectures"), is_tagger)) return {};
  std::vector<std::string> labels;
  while (labels.size() < std::max<size_t>(config.at("id2label").size(), 1)) {
    const std::string key = fmt::format("id2label.{}", labels.size());
    const std::string& label = labels.emplace_back(config.text({key.c_str(), ""}));
    if (split_words(label) != std::vector<std::string_view>{label})
      config.fail(key.c_str(), "a label without spaces");
  }
  return labels;
}

}  // namespace xtrain::hub
