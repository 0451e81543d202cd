#include "xtrain/models/ctranslate2_variables.h"

#include <ATen/ops/scalar_tensor.h>

namespace xtrain {

void Ctranslate2Variables::set(const std::string& name, double value, at::ScalarType type) {
  all_[name] = at::scalar_tensor(value, type);
}

void Ctranslate2Variables::add_linear(const std::string& to, const std::string& from) {
  all_[to + "/weight"] = own_.at(from + ".weight");
  if (own_.contains(from + ".bias")) all_[to + "/bias"] = own_.at(from + ".bias");
}

// CTranslate2 takes a norm without a bias for an RMS norm.
void Ctranslate2Variables::add_norm(const std::string& to, const std::string& from) {
  all_[to + "/gamma"] = own_.at(from + ".weight");
  if (own_.contains(from + ".bias")) all_[to + "/beta"] = own_.at(from + ".bias");
}

void Ctranslate2Variables::add_sublayer(const std::string& to, const std::string& from,
                                        std::initializer_list<const char*> linears) {
  add_norm(to + "/layer_norm", from + ".norm");
  for (int i = 0; const char* linear : linears) {
    add_linear(fmt::format("{}/linear_{}", to, i++), join_path(from, linear));
  }
}

// xtrain stores a gated layer as one matrix, gate first; CTranslate2 wants two.
void Ctranslate2Variables::split_gate(const std::string& to) {
  for (const char* part : {"/weight", "/bias"}) {
    if (!all_.contains(to + part)) continue;
    const std::vector<Tensor> halves = all_.at(to + part).chunk(2);
    all_[to + part] = halves[0];
    all_[to + "_noact" + part] = halves[1];
  }
}

void Ctranslate2Variables::add_layer(const nn::StackOptions& options, const std::string& stack,
                                     int64_t layer) {
  const std::string to = fmt::format("{}/layer_{}/", stack, layer);
  const std::string from = fmt::format("{}.{}.", stack, layer);
  add_sublayer(to + "self_attention", from + "self_attention", {"in", "out"});
  if (options.score_scale)
    set(to + "self_attention/queries_scale", *options.score_scale, at::kFloat);
  if (options.rotary) {
    set(to + "self_attention/rotary_dim", 0, at::kInt);  // The whole head.
    set(to + "self_attention/rotary_interleave", 0, at::kChar);
  }
  if (options.distances) {
    set(to + "self_attention/relative_attention_bias", own_.at(stack + ".0.distances.weight"));
    set(to + "self_attention/relative_attention_max_distance",
        static_cast<double>(options.distances->farthest), at::kInt);
  }
  if (options.is_decoder) {
    add_sublayer(to + "attention", from + "source_attention", {"in", "kv", "out"});
    if (options.score_scale) set(to + "attention/queries_scale", *options.score_scale, at::kFloat);
  }
  add_sublayer(to + "ffn", from + "feed_forward", {"in", "out"});
  if (is_gated(options.activation)) split_gate(to + "ffn/linear_0");
}

void Ctranslate2Variables::add_stack(const nn::StackOptions& options, bool scales_embeddings,
                                     const std::string& final_norm) {
  using enum Activation;
  const std::map<Activation, int> activations{
      {relu, 0}, {gelu_tanh, 1}, {geglu, 1}, {silu, 2}, {swiglu, 2}, {gelu, 3}, {geglu_exact, 3}};
  const std::string stack = options.is_decoder ? "decoder" : "encoder";
  const bool pre_norm = options.norm == nn::NormPlace::pre;
  set(stack + "/num_heads", static_cast<double>(options.heads), at::kShort);
  set(stack + "/pre_norm", pre_norm ? 1 : 0, at::kChar);
  set(stack + "/activation", activations.at(options.activation), at::kChar);
  set(stack + "/scale_embeddings", scales_embeddings ? 1 : 0, at::kChar);
  if (pre_norm) add_norm(stack + "/layer_norm", final_norm);
  for (int64_t layer = 0; layer < options.layers; ++layer) add_layer(options, stack, layer);
}

}  // namespace xtrain
