#include "xtrain/pretrained/published_weights.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <map>

#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"

namespace xtrain {
namespace {

using hub::Family;
// For each of our layers, the published ones that are stacked in it.
using LayerNames = std::map<std::string, std::vector<std::string>>;

LayerNames bert_layer_names() {
  return {
      {"self_attention.in", {"attention.self.query", "attention.self.key", "attention.self.value"}},
      {"self_attention.out", {"attention.output.dense"}},
      {"self_attention.norm", {"attention.output.LayerNorm"}},
      {"feed_forward.in", {"intermediate.dense"}},
      {"feed_forward.out", {"output.dense"}},
      {"feed_forward.norm", {"output.LayerNorm"}}};
}

LayerNames bart_layer_names() {
  return {{"self_attention.in", {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"}},
          {"self_attention.out", {"self_attn.out_proj"}},
          {"self_attention.norm", {"self_attn_layer_norm"}},
          {"source_attention.in", {"encoder_attn.q_proj"}},
          {"source_attention.kv", {"encoder_attn.k_proj", "encoder_attn.v_proj"}},
          {"source_attention.out", {"encoder_attn.out_proj"}},
          {"source_attention.norm", {"encoder_attn_layer_norm"}},
          {"feed_forward.in", {"fc1"}},
          {"feed_forward.out", {"fc2"}},
          {"feed_forward.norm", {"final_layer_norm"}}};
}

LayerNames t5_layer_names(bool is_decoder, bool gated) {
  const std::string last = is_decoder ? "2." : "1.";
  const std::string in = last + "DenseReluDense.wi";
  return {{"distances", {"0.SelfAttention.relative_attention_bias"}},
          {"self_attention.in", {"0.SelfAttention.q", "0.SelfAttention.k", "0.SelfAttention.v"}},
          {"self_attention.out", {"0.SelfAttention.o"}},
          {"self_attention.norm", {"0.layer_norm"}},
          {"source_attention.in", {"1.EncDecAttention.q"}},
          {"source_attention.kv", {"1.EncDecAttention.k", "1.EncDecAttention.v"}},
          {"source_attention.out", {"1.EncDecAttention.o"}},
          {"source_attention.norm", {"1.layer_norm"}},
          {"feed_forward.in", gated ? std::vector{in + "_0", in + "_1"} : std::vector{in}},
          {"feed_forward.out", {last + "DenseReluDense.wo"}},
          {"feed_forward.norm", {last + "layer_norm"}}};
}

class PublishedWeights {
 public:
  PublishedWeights(const WeightFiles& files, const hub::Architecture& model)
      : files_(files), model_(model) {}

  // "encoder.3" and "feed_forward.in.weight"
  void fill_layer(std::string_view part, const std::string& name, const Tensor& out) const {
    const std::vector<std::string_view> stack_and_number = split(part, '.');
    const size_t dot = name.rfind('.');
    const std::vector<std::string> names =
        published_names(stack_and_number.at(0), stack_and_number.at(1), name.substr(0, dot));
    for (size_t i = 0; const Tensor& share : out.chunk(std::ssize(names)))
      read(names[i++] + name.substr(dot), share);
  }

  void fill_embeddings(const std::string& name, const Tensor& out) const {
    if (name == "words") {
      read(word_table(), out.slice(0, 0, model_.vocab_size));
    } else if (name == "output.weight") {
      read(files_.has("lm_head.weight") ? "lm_head.weight" : word_table(),
           out.slice(0, 0, model_.vocab_size));
    } else if (name == "output.bias") {
      if (files_.has("final_logits_bias"))
        read("final_logits_bias", out.slice(0, 0, model_.vocab_size).unsqueeze(0));
    } else if (model_.decoder) {
      const std::string own =
          replace_all(replace_all(name, ".positions", ".embed_positions.weight"), ".norm.",
                      ".layernorm_embedding.");
      name.ends_with("positions") ? read_positions(own, out) : read(own, out);
    } else if (name.ends_with("positions")) {
      read_positions("embeddings.position_embeddings.weight", out);
      add_first_token_type(out);
    } else {
      read(replace_all(name, "encoder.norm", "embeddings.LayerNorm"), out);
    }
  }

  bool has_layer(std::string_view stack, int64_t number) const {
    return files_.has(published_names(stack, std::to_string(number), "feed_forward.out")[0] +
                      ".weight");
  }

 private:
  std::vector<std::string> published_names(std::string_view stack, std::string_view number,
                                           const std::string& layer) const {
    if (layer == "final_norm") return {fmt::format("{}.final_layer_norm", stack)};
    std::vector<std::string> names;
    const auto add = [&](const LayerNames& all, const std::string& prefix) {
      for (const std::string& name : all.at(layer)) names.push_back(prefix + name);
    };
    if (model_.family == Family::t5) {
      add(t5_layer_names(stack == "decoder", is_gated(model_.activation)),
          fmt::format("{}.block.{}.layer.", stack, number));
    } else if (model_.decoder) {
      add(bart_layer_names(), fmt::format("{}.layers.{}.", stack, number));
    } else {
      add(bert_layer_names(), fmt::format("encoder.layer.{}.", number));
    }
    return names;
  }

  // A file holds a tied table under any one of its names.
  std::string word_table() const {
    if (!model_.decoder) return "embeddings.word_embeddings.weight";
    for (const char* name : {"shared.weight", "encoder.embed_tokens.weight",
                             "decoder.embed_tokens.weight", "lm_head.weight"}) {
      if (files_.has(name)) return name;
    }
    return "shared.weight";
  }

  void read(const std::string& name, const Tensor& out) const {
    files_.read(name, out.sizes().vec(), span_of(out));
  }

  void read_positions(const std::string& name, const Tensor& out) const {
    const Tensor all =
        at::empty({model_.unused_positions + model_.positions, model_.dim}, at::kFloat);
    read(name, all);
    out.copy_(all.slice(0, model_.unused_positions));
  }

  // Every token here is of the first type, so its vector can be part of each position's.
  void add_first_token_type(const Tensor& positions) const {
    constexpr int64_t kMostTypes = 1024;
    const std::string name = "embeddings.token_type_embeddings.weight";
    const std::vector<int64_t>& shape = files_.shape(name);
    const Tensor types = at::empty(
        {std::clamp<int64_t>(shape.empty() ? 1 : shape[0], 1, kMostTypes), model_.dim}, at::kFloat);
    read(name, types);
    positions.add_(types[0]);
  }

  const WeightFiles& files_;
  const hub::Architecture& model_;
};

}  // namespace

void expect_no_further_layers(const WeightFiles& files, const hub::Architecture& model,
                              const std::string& source) {
  const PublishedWeights published(files, model);
  const auto expect = [&](std::string_view stack, int64_t layers) {
    int64_t found = layers;
    while (published.has_layer(stack, found)) ++found;
    if (found == layers) return;
    throw InputError("{}: its weights have {} {} layers, but config.json says {}", source, found,
                     stack, layers);
  };
  expect("encoder", model.encoder.layers);
  if (model.decoder) expect("decoder", model.decoder->layers);
}

void load_published_group(const WeightFiles& files, const hub::Architecture& model,
                          const std::string& part, const ParameterGroup& group) {
  const PublishedWeights published(files, model);
  const Tensor on_host = to_host(group.weights());
  for (const Parameter& parameter : group.parameters()) {
    const Tensor out = on_host.narrow(0, parameter.offset, parameter.size).view(parameter.shape);
    if (part == "embeddings") {
      published.fill_embeddings(parameter.name, out);
    } else {
      published.fill_layer(part, parameter.name, out);
    }
  }
  group.weights().copy_(on_host);
}

}  // namespace xtrain
