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
    : config{{"model_type", kind}, {"vocab_size", kind == "byt5" ? 384 : kTinyIds}},
      kind_(kind),
      dim_(dim),
      positions_(positions) {
  if (kind == "flan" || kind == "byt5") config["model_type"] = "t5";
  if (kind == "nllb") config["model_type"] = "m2m_100";
  const std::map<std::string, std::string> classes{
      {"byt5", "ByT5Tokenizer"}, {"nllb", "NllbTokenizer"}, {"mbart", "MBart50Tokenizer"}};
  if (classes.contains(kind)) config["tokenizer_class"] = classes.at(kind);
  if (kind == "flan" || kind.ends_with("t5")) {
    make_t5(kind != "t5");
  } else if (kind.ends_with("bart") || kind == "marian" || config["model_type"] == "m2m_100") {
    make_bart();
  } else if (kind == "distilbert") {
    make_distilbert();
  } else if (kind == "modernbert") {
    make_modernbert();
  } else {
    make_bert();
  }
}

TinyModel& TinyModel::as_tagger(const std::vector<std::string>& labels) {
  config["architectures"] = {"SomeForTokenClassification"};
  for (size_t id = 0; id < labels.size(); ++id) config["id2label"][std::to_string(id)] = labels[id];
  if (kind_ == "modernbert") {
    add_linear("head.dense", dim_, dim_);
    add_norm("head.norm");
  }
  add("classifier.weight", {std::ssize(labels), dim_});
  add("classifier.bias", {std::ssize(labels)});
  return *this;
}

void TinyModel::add(const std::string& name, std::vector<int64_t> shape, double centre) {
  Random random = Random(1).fork(name);
  std::vector<float> values(shape[0] * (shape.size() > 1 ? shape[1] : 1));
  for (float& value : values) value = static_cast<float>(centre + (0.6 * (random.uniform() - 0.5)));
  weights[name] = {std::move(shape), std::string(bytes_of(values))};
}

void TinyModel::add_linear(const std::string& name, int64_t outputs, int64_t inputs) {
  add(name + ".weight", {outputs, inputs});
  if (has_biases_) add(name + ".bias", {outputs});
}

// The first BERTs have the older names.
void TinyModel::add_norm(const std::string& name, int64_t width) {
  if (width == 0) width = dim_;
  const bool is_old = config["model_type"] == "bert";
  add(name + (is_old ? ".gamma" : ".weight"), {width}, 1);
  if (has_biases_) add(name + (is_old ? ".beta" : ".bias"), {width});
}

void TinyModel::make_bert() {
  const bool is_roberta = kind_ != "bert" && kind_ != "electra";
  const int64_t positions = positions_ + (is_roberta ? 2 : 0);
  config.update({{"hidden_size", dim_},
                 {"num_hidden_layers", 2},
                 {"num_attention_heads", 2},
                 {"intermediate_size", kTinyInner},
                 {"max_position_embeddings", positions},
                 {"layer_norm_eps", 0.01}});
  const std::string top = is_roberta ? "roberta." : kind_ + ".";
  const int64_t width = kind_ == "electra" ? dim_ / 2 : dim_;
  add(top + "embeddings.word_embeddings.weight", {kTinyIds, width});
  add(top + "embeddings.position_embeddings.weight", {positions, width});
  add(top + "embeddings.token_type_embeddings.weight", {2, width});
  add_norm(top + "embeddings.LayerNorm", width);
  if (kind_ == "electra") {
    config["embedding_size"] = width;
    add_linear(top + "embeddings_project", dim_, width);
  }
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

void TinyModel::make_distilbert() {
  config.update({{"dim", dim_},
                 {"n_layers", 2},
                 {"n_heads", 2},
                 {"hidden_dim", kTinyInner},
                 {"max_position_embeddings", positions_}});
  add("distilbert.embeddings.word_embeddings.weight", {kTinyIds, dim_});
  add("distilbert.embeddings.position_embeddings.weight", {positions_, dim_});
  add_norm("distilbert.embeddings.LayerNorm");
  for (const int layer : {0, 1}) {
    const std::string at = fmt::format("distilbert.transformer.layer.{}.", layer);
    for (const char* map : {"q_lin", "k_lin", "v_lin", "out_lin"})
      add_linear(at + "attention." + map, dim_, dim_);
    add_norm(at + "sa_layer_norm");
    add_linear(at + "ffn.lin1", kTinyInner, dim_);
    add_linear(at + "ffn.lin2", dim_, kTinyInner);
    add_norm(at + "output_layer_norm");
  }
}

// In its second layer, a token sees one neighbour on each side.
void TinyModel::make_modernbert() {
  has_biases_ = false;
  config.update({{"hidden_size", dim_},
                 {"num_hidden_layers", 2},
                 {"num_attention_heads", 2},
                 {"intermediate_size", kTinyInner},
                 {"max_position_embeddings", positions_},
                 {"local_attention", 2},
                 {"global_rope_theta", 50},
                 {"local_rope_theta", 5},
                 {"pad_token_id", 1}});
  add("model.embeddings.tok_embeddings.weight", {kTinyIds, dim_});
  add_norm("model.embeddings.norm");
  for (const int layer : {0, 1}) {
    const std::string at = fmt::format("model.layers.{}.", layer);
    if (layer > 0) add_norm(at + "attn_norm");
    add_linear(at + "attn.Wqkv", 3 * dim_, dim_);
    add_linear(at + "attn.Wo", dim_, dim_);
    add_norm(at + "mlp_norm");
    add_linear(at + "mlp.Wi", 2 * kTinyInner, dim_);
    add_linear(at + "mlp.Wo", dim_, kTinyInner);
  }
  add_norm("model.final_norm");
}

void TinyModel::make_t5(bool is_flan) {
  has_biases_ = false;
  const int64_t ids = config["vocab_size"];
  config.update({{"d_model", dim_},
                 {"d_kv", 5},
                 {"num_heads", 2},
                 {"num_layers", 2},
                 {"d_ff", kTinyInner},
                 {"decoder_start_token_id", 0},
                 {"relative_attention_num_buckets", 8},
                 {"relative_attention_max_distance", 9}});
  add("shared.weight", {ids, dim_});
  if (is_flan) {
    config.update({{"feed_forward_proj", "gated-gelu"}, {"tie_word_embeddings", false}});
    add("lm_head.weight", {ids, dim_});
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

void TinyModel::make_bart() {
  const bool is_marian = kind_ == "marian";
  const bool is_m2m = config["model_type"] == "m2m_100";
  config.update({{"d_model", dim_}, {"max_position_embeddings", positions_}});
  if (is_marian) {
    config.update({{"activation_function", "swish"},
                   {"scale_embedding", true},
                   {"eos_token_id", 0},
                   {"pad_token_id", kTinyIds - 1},
                   {"decoder_start_token_id", kTinyIds - 1}});
  }
  if (kind_ == "bart") config["forced_bos_token_id"] = 0;
  if (kind_ == "mbart") config.update({{"scale_embedding", true}, {"decoder_start_token_id", 2}});
  add("model.shared.weight", {kTinyIds, dim_});
  if (!is_m2m) add("final_logits_bias", {1, kTinyIds});
  for (const std::string stack : {"encoder", "decoder"}) {
    config.update({{stack + "_layers", 2},
                   {stack + "_attention_heads", 2},
                   {stack + "_ffn_dim", kTinyInner}});
    if (is_m2m || kind_ == "mbart") add_norm("model." + stack + ".layer_norm");
    if (!is_marian && !is_m2m) {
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
  write_tiny_tokenizer(folder, kind_);
}

}  // namespace xtrain::test
