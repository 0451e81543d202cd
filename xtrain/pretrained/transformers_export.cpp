#include <ATen/ops/cat.h>

#include <nlohmann/json.hpp>

#include "xtrain/pretrained/hub/weight_names.h"
#include "xtrain/pretrained/publication.h"
#include "xtrain/store/safetensors.h"

namespace xtrain {
namespace {

// The weights under the names that Python gives them.
NamedWeights published_tensors(const Publication& model, int64_t token_types) {
  using enum hub::PublishedPlace::Kind;
  const hub::Architecture architecture = model.architecture();
  const hub::WeightNames& family = architecture.family->weights;
  const std::string prefix =
      architecture.decoder || !model.head.empty() ? family.prefixes.front() : "";
  NamedWeights all = model.head;
  for (const auto& [parameter, x] : model.weights) {
    const auto [kind, names] = hub::published_place(architecture, parameter);
    if (kind == stacked) {
      for (size_t i = 0; const Tensor& share : x.chunk(std::ssize(names)))
        all[prefix + names[i++]] = share;
    } else if (kind == words) {
      all[prefix + names[0]] = x;
    } else if (kind == positions) {
      all[prefix + names[0]] =
          at::cat({x.new_zeros({architecture.unused_positions, x.size(1)}), x});
      // The first type is part of the positions, and the others were never loaded.
      if (!family.token_types.empty())
        all[prefix + family.token_types] = x.new_zeros({token_types, x.size(1)});
    } else {
      all[names[0]] = kind == output_bias ? x.unsqueeze(0) : x;
    }
  }
  return all;
}

}  // namespace

void save_for_transformers(Publication model, const Path& folder) {
  const hub::Architecture architecture = model.architecture();
  const std::string ending = architecture.decoder ? ""
                             : model.head.empty() ? "Model"
                                                  : "ForTokenClassification";
  constexpr int64_t kTokenTypes = 2;
  model.edit("config.json", [&](nlohmann::json& config) {
    config["architectures"] = {architecture.family->class_name + ending};
    config["dtype"] = config["torch_dtype"] = "float32";
    if (architecture.decoder) config["tie_word_embeddings"] = architecture.ties_output;
    if (!architecture.family->weights.token_types.empty()) config["type_vocab_size"] = kTokenTypes;
  });
  const NamedWeights tensors = published_tensors(model, kTokenTypes);
  TensorTable table{.metadata = {{"format", "pt"}}};
  for (const auto& [name, x] : tensors) table.tensors[name] = {x.sizes().vec(), span_of(x)};
  save_safetensors(folder / "model.safetensors", table);
  for (const auto& [name, bytes] : model.files) save_file(folder / Path(name).filename(), bytes);
}

}  // namespace xtrain
