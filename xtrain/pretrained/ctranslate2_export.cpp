#include <ATen/ops/zeros.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "xtrain/base/log.h"
#include "xtrain/models/ctranslate2_file.h"
#include "xtrain/models/ctranslate2_variables.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/pretrained/publication.h"
#include "xtrain/pretrained/published_weights.h"
#include "xtrain/store/score_json.h"

namespace xtrain {
namespace {

void add_output_layer(const hub::Architecture& model, Ctranslate2Variables& variables) {
  constexpr double kNever = -1e4;
  const NamedWeights& own = variables.own();
  variables.set("decoder/projection/weight",
                own.at(model.ties_output ? "embeddings.words" : "embeddings.output.weight"));
  const auto published = own.find("embeddings.output.bias");
  const Tensor bias = published != own.end() ? published->second.clone()
                                             : at::zeros({model.vocab_size}, at::kFloat);
  bias[model.padding].fill_(kNever);  // As in xtrain's searches.
  variables.set("decoder/projection/bias", bias);
  if (model.scales_output)
    variables.set("decoder/scale_outputs", 1 / std::sqrt(model.dim), at::kFloat);
}

NamedWeights ctranslate2_variables(const Publication& all, const hub::Architecture& model) {
  Ctranslate2Variables variables(all.weights);
  const NamedWeights& own = variables.own();
  const Tensor fixed = fixed_positions(model);
  for (const nn::StackOptions& options : all.stacks) {
    const std::string stack = options.is_decoder ? "decoder" : "encoder";
    variables.set(stack + (options.is_decoder ? "/embeddings/weight" : "/embeddings_0/weight"),
                  own.at("embeddings.words"));
    if (!options.distances) {
      variables.set(stack + "/position_encodings/encodings",
                    fixed.defined() ? fixed : own.at("embeddings." + stack + ".positions"));
    }
    if (model.family->layers.has_embedding_norm)
      variables.add_norm(stack + "/layernorm_embedding", "embeddings." + stack + ".norm");
    variables.add_stack(options, model.scales_embeddings,
                        fmt::format("{}.{}.final_norm", stack, options.layers - 1));
  }
  if (model.decoder) add_output_layer(model, variables);
  return variables.all();
}

}  // namespace

void save_for_ctranslate2(Publication model, const Path& folder) {
  const hub::Architecture architecture = model.architecture();
  if (architecture.rotary || architecture.embedding_dim != architecture.dim) {
    throw InputError("CTranslate2 cannot run the layers of {}; use --format transformers",
                     model.source);
  }
  const auto tokenizer = model.tokenizer();
  std::vector<std::string> pieces;
  for (Token id = 0; id < architecture.vocab_size; ++id) {
    const std::string& piece = tokenizer->piece(id);
    pieces.push_back(piece.empty() ? fmt::format("<spare_{}>", id) : piece);
  }
  // config.json is now CTranslate2's, and no longer tells Python which tokenizer this is.
  const std::string scheme =
      hub::scheme_for({model.files, model.source}, architecture.model_type, model.source).name;
  model.edit("tokenizer_config.json", [&](nlohmann::json& config) {
    config.emplace("tokenizer_class", scheme + "Tokenizer");
  });
  model.files.erase("generation_config.json");
  model.files["config.json"] =
      json_text({{"add_source_bos", false},
                 {"add_source_eos", false},
                 {"bos_token", pieces[tokenizer->opening().value_or(architecture.padding)]},
                 {"eos_token", pieces[tokenizer->closing()]},
                 {"unk_token", pieces[tokenizer->unknown()]},
                 {"decoder_start_token", pieces[architecture.decoder_start]},
                 {"layer_norm_epsilon", architecture.norm_epsilon}},
                2);
  model.files[architecture.decoder ? "shared_vocabulary.json" : "vocabulary.json"] =
      json_text(pieces, 0);
  save_ctranslate2_file(
      folder / "model.bin", ctranslate2_variables(model, architecture),
      architecture.decoder ? Ctranslate2Model::translator : Ctranslate2Model::encoder);
  for (const auto& [name, bytes] : model.files) save_file(folder / Path(name).filename(), bytes);
  if (!model.head.empty()) log::warn("CTranslate2 has no taggers, so only the encoder is exported");
}

}  // namespace xtrain
