#include "test/support/tiny_models.h"

#include <fmt/format.h>

#include "test/support/tiny_tokenizers.h"
#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

constexpr int64_t kTinyIds = 300;
constexpr int64_t kTinyInner = 24;

}  // namespace

TinyModel::TinyModel(const std::string& kind, int64_t dim, int64_t positions)
    : config{{"model_type", kind == "flan" ? "t5" : kind}, {"vocab_size", kTinyIds}},
      dim_(dim),
      positions_(positions) {
  if (kind == "t5" || kind == "flan") {
    make_t5(kind == "flan");
  } else if (kind == "bart" || kind == "marian") {
    make_bart(kind == "marian");
  } else {
    make_bert(kind);
  }
}

void TinyModel::add(const std::string& name, std::vector<int64_t> shape, double centre) {
  Random random = Random(1).fork(name);
  std::vector<float> values(shape[0] * (shape.size() > 1 ? shape[1] : 1));
  for (float& value : values) value = static_cast<float>(centre + (0.6 * (random.uniform() - 0.5)));
  weights[name] = {std::move(shape), std::string(bytes_of(values))};
}

void TinyModel::add_linear(const std::string& name, int64_t outputs, int64_t inputs) {
  add(name + ".weight", {outputs, inputs});
  if (config["model_type"] != "t5") add(name + ".bias", {outputs});
}

// The first BERTs have the older names.
void TinyModel::add_norm(const std::string& name) {
  const bool is_old = config["model_type"] == "bert";
  add(name + (is_old ? ".gamma" : ".weight"), {dim_}, 1);
  if (config["model_type"] != "t5") add(name + (is_old ? ".beta" : ".bias"), {dim_});
}

void TinyModel::make_bert(const std::string& kind) {
  const int64_t positions = positions_ + (kind == "bert" ? 0 : 2);
  config.update({{"hidden_size", dim_},
                 {"num_hidden_layers", 2},
                 {"num_attention_heads", 2},
                 {"intermediate_size", kTinyInner},
                 {"max_position_embeddings", positions},
                 {"layer_norm_eps", 0.01}});
  const std::string top = kind == "bert" ? "bert." : "roberta.";
  add(top + "embeddings.word_embeddings.weight", {kTinyIds, dim_});
  add(top + "embeddings.position_embeddings.weight", {positions, dim_});
  add(top + "embeddings.token_type_embeddings.weight", {2, dim_});
  add_norm(top + "embeddings.LayerNorm");
  for (const int layer : {0, 1}) {
    const std::string at = fmt::format("{}encoder.layer.{}.", top, layer);
    for (const char* map : {"self.query", "self.key", "self.value", "output.dense"})
      add_linear(at + "attention." + map, dim_, dim_);
    add_norm(at + "attention.output.LayerNorm");
    add_linear(at + "intermediate.dense", kTinyInner, dim_);
    add_linear(at + "output.dense", dim_, kTinyInner);
    add_norm(at + "output.LayerNorm");
  }
}

void TinyModel::make_t5(bool is_flan) {
  config.update({{"d_model", dim_},
                 {"d_kv", 5},
                 {"num_heads", 2},
                 {"num_layers", 2},
                 {"d_ff", kTinyInner},
                 {"decoder_start_token_id", 0},
                 {"relative_attention_num_buckets", 8},
                 {"relative_attention_max_distance", 9}});
  add("shared.weight", {kTinyIds, dim_});
  if (is_flan) {
    config.update({{"feed_forward_proj", "gated-gelu"}, {"tie_word_embeddings", false}});
    add("lm_head.weight", {kTinyIds, dim_});
  }
  for (const std::string stack : {"encoder", "decoder"}) {
    add(stack + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight", {8, 2});
    for (const int layer : {0, 1}) add_t5_layer(stack, layer, is_flan);
    add_norm(stack + ".final_layer_norm");
  }
}

void TinyModel::add_t5_layer(const std::string& stack, int layer, bool is_flan) {
  int sublayer = 0;
  const auto next = [&] {
    std::string at = fmt::format("{}.block.{}.layer.{}.", stack, layer, sublayer++);
    add_norm(at + "layer_norm");
    return at;
  };
  for (const std::string attention : {"SelfAttention.", "EncDecAttention."}) {
    const std::string at = next() + attention;
    for (const char* map : {"q", "k", "v"}) add_linear(at + map, 10, dim_);
    add_linear(at + "o", dim_, 10);
    if (stack == "encoder") break;
  }
  const std::string at = next() + "DenseReluDense.";
  for (const char* map : is_flan ? std::vector{"wi_0", "wi_1"} : std::vector{"wi"})
    add_linear(at + map, kTinyInner, dim_);
  add_linear(at + "wo", dim_, kTinyInner);
}

void TinyModel::make_bart(bool is_marian) {
  config.update({{"d_model", dim_}, {"max_position_embeddings", positions_}});
  if (is_marian) {
    config.update({{"activation_function", "swish"},
                   {"scale_embedding", true},
                   {"eos_token_id", 0},
                   {"pad_token_id", kTinyIds - 1},
                   {"decoder_start_token_id", kTinyIds - 1}});
  }
  if (!is_marian) config["forced_bos_token_id"] = 0;
  add("model.shared.weight", {kTinyIds, dim_});
  add("final_logits_bias", {1, kTinyIds});
  for (const std::string stack : {"encoder", "decoder"}) {
    config.update({{stack + "_layers", 2},
                   {stack + "_attention_heads", 2},
                   {stack + "_ffn_dim", kTinyInner}});
    if (!is_marian) {
      add("model." + stack + ".embed_positions.weight", {positions_ + 2, dim_});
      add_norm("model." + stack + ".layernorm_embedding");
    }
    for (const int layer : {0, 1}) {
      const std::string at = fmt::format("model.{}.layers.{}.", stack, layer);
      for (const std::string& attention : {at + "self_attn", at + "encoder_attn"}) {
        for (const char* map : {".q_proj", ".k_proj", ".v_proj", ".out_proj"})
          add_linear(attention + map, dim_, dim_);
        add_norm(attention + "_layer_norm");
        if (stack == "encoder") break;
      }
      add_linear(at + "fc1", kTinyInner, dim_);
      add_linear(at + "fc2", dim_, kTinyInner);
      add_norm(at + "final_layer_norm");
    }
  }
}

std::string TinyModel::serialize(const std::map<std::string, Weights>& weights) {
  nlohmann::json header{{"__metadata__", {{"format", "pt"}}}};
  std::string data;
  for (const auto& [name, own] : weights) {
    header[name] = {{"dtype", own.type},
                    {"shape", own.shape},
                    {"data_offsets", {data.size(), data.size() + own.bytes.size()}}};
    data += own.bytes;
  }
  const std::string text = header.dump();
  return std::string(bytes_of(std::array<uint64_t, 1>{text.size()})) + text + data;
}

void TinyModel::write(const Path& folder) const {
  save_file(folder / "config.json", config.dump());
  save_file(folder / "model.safetensors", serialize(weights));
  write_tiny_tokenizer(folder, config["model_type"].get<std::string>());
}

}  // namespace xtrain::test
