#include "xtrain/models/ctranslate2_export.h"

#include <ATen/ops/scalar_tensor.h>

#include "xtrain/data/subword_reader.h"
#include "xtrain/kernels/layer_norm.h"
#include "xtrain/models/ctranslate2_file.h"
#include "xtrain/models/transformer.h"
#include "xtrain/nn/ops.h"
#include "xtrain/store/score_json.h"

namespace xtrain {
namespace {

constexpr int64_t kExportedPositions = 1024;

// A Transformer's weights and settings under CTranslate2's names.
class Ctranslate2Variables {
 public:
  explicit Ctranslate2Variables(Transformer& model) : args_(model.args()) {
    for (const Parameter& parameter : model.parameters().parameters()) {
      own_[parameter.name] = parameter.tensor;
    }
    const auto or_tied = [&](const char* name) {
      return own_.at(own_.contains(name) ? name : "trg_embedding");
    };
    all_["encoder/embeddings_0/weight"] = or_tied("src_embedding");
    all_["decoder/embeddings/weight"] = own_.at("trg_embedding");
    all_["decoder/projection/weight"] = or_tied("output.weight");
    all_["decoder/projection/bias"] = own_.at("output.bias");
    if (args_.positions == Positions::sinusoidal) {
      all_["encoder/position_encodings/encodings"] = all_["decoder/position_encodings/encodings"] =
          ops::sinusoids(kExportedPositions, args_.dim).narrow(0, 0, kExportedPositions);
    }
    add_stack("encoder", args_.encoder_layers.value_or(args_.layers));
    add_stack("decoder", args_.decoder_layers.value_or(args_.layers));
  }

  const std::map<std::string, Tensor>& all() const { return all_; }

 private:
  void set(const std::string& name, int value, at::ScalarType type) {
    all_[name] = at::scalar_tensor(value, type);
  }

  void add_linear(const std::string& to, const std::string& from) {
    all_[to + "/weight"] = own_.at(from + ".weight");
    all_[to + "/bias"] = own_.at(from + ".bias");
  }

  void add_norm(const std::string& to, const std::string& from) {
    all_[to + "/layer_norm/gamma"] = own_.at(from + ".norm.weight");
    all_[to + "/layer_norm/beta"] = own_.at(from + ".norm.bias");
  }

  void add_sublayer(const std::string& to, const std::string& from,
                    std::initializer_list<const char*> linears) {
    add_norm(to, from);
    for (int i = 0; const char* linear : linears) {
      add_linear(fmt::format("{}/linear_{}", to, i++), join_path(from, linear));
    }
  }

  // xtrain stores a gated layer as one matrix, gate first; CTranslate2 wants two.
  void split_gate(const std::string& to) {
    for (const char* part : {"/weight", "/bias"}) {
      const std::vector<Tensor> halves = all_.at(to + part).chunk(2);
      all_[to + part] = halves[0];
      all_[to + "_noact" + part] = halves[1];
    }
  }

  void add_stack(const std::string& stack, int layers) {
    const std::map<Activation, int> activations{
        {Activation::relu, 0},       {Activation::swiglu, 2},    {Activation::gelu, 3},
        {Activation::silu, 2},       {Activation::gelu_tanh, 1}, {Activation::geglu, 1},
        {Activation::geglu_exact, 3}};
    set(stack + "/num_heads", args_.heads, at::kShort);
    set(stack + "/pre_norm", args_.norm == nn::NormPlace::pre ? 1 : 0, at::kChar);
    set(stack + "/activation", activations.at(args_.activation), at::kChar);
    set(stack + "/scale_embeddings", 1, at::kChar);
    if (args_.norm == nn::NormPlace::pre) add_norm(stack, stack);
    for (int layer = 0; layer < layers; ++layer) {
      const std::string to = fmt::format("{}/layer_{}/", stack, layer);
      const std::string from = fmt::format("{}.{}.", stack, layer);
      add_sublayer(to + "self_attention", from + "self_attention", {"in", "out"});
      if (args_.positions == Positions::rotary) {
        set(to + "self_attention/rotary_dim", 0, at::kInt);  // The whole head.
        set(to + "self_attention/rotary_interleave", 0, at::kChar);
      }
      if (stack == "decoder")
        add_sublayer(to + "attention", from + "source_attention", {"in", "kv", "out"});
      add_sublayer(to + "ffn", from + "feed_forward", {"in", "out"});
      if (is_gated(args_.activation)) split_gate(to + "ffn/linear_0");
    }
  }

  const Transformer::Args& args_;
  std::map<std::string, Tensor> own_;
  std::map<std::string, Tensor> all_;
};

void export_reader(const Reader& reader, const Path& folder, const std::string& side) {
  std::vector<std::string> tokens{"<s>", "</s>"};
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id) {
    tokens.push_back(reader.is_unknown(id) ? "<unk>" : reader.spell({&id, 1}));
  }
  save_file(folder / (side + "_vocabulary.json"), json_text(tokens, 0));
  if (const auto* subwords = dynamic_cast<const SubwordReader*>(&reader)) {
    save_file(folder / (side + ".spm"), subwords->model().bytes());
  }
}

}  // namespace

void export_to_ctranslate2(Model& model, const Path& folder) {
  auto* transformer = dynamic_cast<Transformer*>(&model);
  if (transformer == nullptr)
    throw InputError("only a !Transformer can be exported to CTranslate2");
  if (!model.src_reader().factor_readers().empty()) {
    throw InputError("a model with source factors cannot be exported to CTranslate2");
  }
  if (transformer->args().lora_rank > 0) {
    throw InputError("a model with LoRA adapters cannot be exported to CTranslate2");
  }
  if (exists(folder) && !(is_directory(folder) && is_empty(folder))) {
    throw InputError("{} exists; name a new folder", folder.string());
  }
  export_reader(model.src_reader(), folder, "source");
  export_reader(model.trg_reader(), folder, "target");
  save_file(folder / "config.json", json_text({{"add_source_bos", false},
                                               {"add_source_eos", true},
                                               {"bos_token", "<s>"},
                                               {"eos_token", "</s>"},
                                               {"unk_token", "<unk>"},
                                               {"decoder_start_token", "<s>"},
                                               {"layer_norm_epsilon", kernels::kLayerNormEpsilon}},
                                              2));
  save_ctranslate2_file(folder / "model.bin", Ctranslate2Variables(*transformer).all());
}

}  // namespace xtrain
