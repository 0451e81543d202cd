#include "xtrain/pretrained/hub/architecture.h"

#include <map>
#include <nlohmann/json.hpp>

#include "xtrain/base/error.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {
namespace {

// A key that is left out has the value that the transformers package gives it.
class ConfigReader {
 public:
  ConfigReader(const std::string& text, std::string source) : source_(std::move(source)) {
    try {
      json_ = parse_json_object(text);
    } catch (const Malformed& fault) {
      throw InputError("{}: config.json: {}", source_, fault.what());
    }
  }

  int64_t count(const char* key, int64_t usual, int64_t least = 1,
                int64_t most = 10'000'000) const {
    const nlohmann::json value = find(key, usual);
    if (value.is_number_integer() && value >= least && value <= most) return value;
    fail(key, fmt::format("a whole number from {} to {}", least, most));
  }

  double fraction(const char* key, double usual) const {
    const nlohmann::json value = find(key, usual);
    if (value.is_number() && value >= 0 && value < 1) return value;
    fail(key, "a number from 0 to below 1");
  }

  bool flag(const char* key, bool usual) const {
    if (!find(key, usual).is_boolean()) fail(key, "true or false");
    return find(key, usual);
  }

  std::string text(const char* key, const char* usual) const {
    if (!find(key, usual).is_string()) fail(key, "a string");
    return find(key, usual);
  }

  Activation activation(const char* key, const char* usual) const {
    using enum Activation;
    const std::map<std::string, Activation> known{
        {"relu", relu}, {"gelu", gelu},  {"gelu_new", gelu_tanh}, {"gelu_pytorch_tanh", gelu_tanh},
        {"silu", silu}, {"swish", silu}, {"gated-gelu", geglu},   {"gated-silu", swiglu}};
    const auto found = known.find(text(key, usual));
    if (found == known.end()) refuse(key);
    return found->second;
  }

  // For a variant of the architecture that xtrain does not have.
  void expect(const char* key, const nlohmann::json& usual) const {
    if (find(key, usual) != usual) refuse(key);
  }

  [[noreturn]] void fail(const char* key, std::string_view expected) const {
    throw InputError("{}: {} in config.json must be {}, got {}", source_, key, expected,
                     shown(key));
  }

 private:
  nlohmann::json find(const char* key, const nlohmann::json& usual) const {
    const auto found = json_.find(key);
    if (found == json_.end() || found->is_null()) return usual;
    return found->is_structured() ? nlohmann::json(found->type()) : *found;
  }

  std::string shown(const char* key) const { return find(key, nullptr).dump(); }

  [[noreturn]] void refuse(const char* key) const {
    throw InputError("{}: config.json has {} {}, which xtrain does not support", source_, key,
                     shown(key));
  }

  nlohmann::json json_;
  std::string source_;
};

constexpr int64_t kMostPublishedLayers = 1000;

Token read_token_config(const ConfigReader& config, const char* key, Token usual,
                        const Architecture& model) {
  return static_cast<Token>(config.count(key, usual, 0, model.vocab_size - 1));
}

void read_bert_config(const ConfigReader& config, Architecture& model) {
  config.expect("position_embedding_type", "absolute");
  config.expect("is_decoder", false);
  model.dim = config.count("hidden_size", 768);
  model.encoder = {config.count("num_hidden_layers", 12, 1, kMostPublishedLayers),
                   config.count("num_attention_heads", 12),
                   config.count("intermediate_size", 3072)};
  model.activation = config.activation("hidden_act", "gelu");
  model.norm_epsilon = config.fraction("layer_norm_eps", 1e-12);
  model.dropout = config.fraction("hidden_dropout_prob", 0.1);
  model.attention_dropout = config.fraction("attention_probs_dropout_prob", 0.1);
  if (model.family == Family::roberta)
    model.unused_positions = 1 + read_token_config(config, "pad_token_id", 1, model);
  model.positions = config.count("max_position_embeddings", 512, model.unused_positions + 4) -
                    model.unused_positions;
}

void read_t5_config(const ConfigReader& config, Architecture& model) {
  model.dim = config.count("d_model", 512);
  model.head_dim = config.count("d_kv", 64);
  model.encoder = {config.count("num_layers", 6, 1, kMostPublishedLayers),
                   config.count("num_heads", 8), config.count("d_ff", 2048)};
  model.decoder = {
      config.count("num_decoder_layers", model.encoder.layers, 1, kMostPublishedLayers),
      model.encoder.heads, model.encoder.ff_dim};
  model.activation = config.activation("feed_forward_proj", "relu");
  model.norm_epsilon = config.fraction("layer_norm_epsilon", 1e-6);
  model.dropout = model.attention_dropout = model.activation_dropout =
      config.fraction("dropout_rate", 0.1);
  model.distance_buckets = config.count("relative_attention_num_buckets", 32, 4);
  model.farthest_distance =
      config.count("relative_attention_max_distance", 128, (model.distance_buckets / 2) + 1);
  // Newer files call every T5 tied, and tell the two kinds apart by the scaling.
  const bool tied = config.flag("tie_word_embeddings", true);
  model.scales_output = config.flag("scale_decoder_outputs", tied);
  model.ties_output = tied && model.scales_output;
  model.padding = read_token_config(config, "pad_token_id", 0, model);
  model.decoder_start = read_token_config(config, "decoder_start_token_id", model.padding, model);
}

void read_bart_config(const ConfigReader& config, Architecture& model) {
  const bool is_bart = model.family == Family::bart;
  config.expect("share_encoder_decoder_embeddings", true);
  config.expect("normalize_before", false);
  model.dim = config.count("d_model", 1024);
  model.encoder = {config.count("encoder_layers", 12, 1, kMostPublishedLayers),
                   config.count("encoder_attention_heads", 16),
                   config.count("encoder_ffn_dim", 4096)};
  model.decoder = {config.count("decoder_layers", 12, 1, kMostPublishedLayers),
                   config.count("decoder_attention_heads", 16),
                   config.count("decoder_ffn_dim", 4096)};
  model.activation = config.activation("activation_function", "gelu");
  model.dropout = config.fraction("dropout", 0.1);
  model.attention_dropout = config.fraction("attention_dropout", 0);
  model.activation_dropout = config.fraction("activation_dropout", 0);
  model.positions = config.count("max_position_embeddings", 1024, 4, 100'000);
  model.unused_positions = is_bart ? 2 : 0;
  model.scales_embeddings = config.flag("scale_embedding", false);
  model.ties_output = config.flag("tie_word_embeddings", true);
  model.padding =
      read_token_config(config, "pad_token_id", is_bart ? 1 : model.vocab_size - 1, model);
  model.decoder_start =
      read_token_config(config, "decoder_start_token_id", is_bart ? 2 : model.padding, model);
}

}  // namespace

Architecture read_architecture(const std::string& config_json, const std::string& source) {
  using enum Family;
  const ConfigReader config(config_json, source);
  const std::map<std::string, std::pair<Family, Token>> kinds{
      {"bert", {bert, 30522}}, {"roberta", {roberta, 50265}}, {"xlm-roberta", {roberta, 30522}},
      {"t5", {t5, 32128}},     {"bart", {bart, 50265}},       {"marian", {marian, 58101}}};
  Architecture model{.model_type = config.text("model_type", "")};
  const auto kind = kinds.find(model.model_type);
  if (kind == kinds.end()) {
    throw InputError(
        "{} has the model_type '{}', which xtrain cannot run. It runs bert, roberta, xlm-roberta, "
        "t5, bart and marian",
        source, model.model_type);
  }
  model.family = kind->second.first;
  model.vocab_size = static_cast<Token>(config.count("vocab_size", kind->second.second, 4));
  if (model.family == t5) {
    read_t5_config(config, model);
    return model;
  }
  (model.family == bert || model.family == roberta ? read_bert_config : read_bart_config)(config,
                                                                                          model);
  for (const Architecture::Stack& stack : {model.encoder, model.decoder.value_or(model.encoder)}) {
    if (model.dim % stack.heads == 0) continue;
    throw InputError("{}: in config.json, the width {} is no multiple of {} heads", source,
                     model.dim, stack.heads);
  }
  return model;
}

}  // namespace xtrain::hub
