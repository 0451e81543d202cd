#include "xtrain/pretrained/published_weights.h"

#include <ATen/ops/empty.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/nn/device.h"

namespace xtrain {
namespace {

class PublishedWeights {
 public:
  PublishedWeights(const WeightFiles& files, const hub::Architecture& model)
      : files_(files), model_(model), names_(model.family->weights) {}

  // Fills one parameter of a layer: `part` is like "encoder.3", and `name` like
  // "feed_forward.in.weight".
  void fill_layer(std::string_view part, const std::string& name, const Tensor& out) const {
    const std::vector<std::string_view> stack_and_number = split(part, '.');
    const size_t dot = name.rfind('.');
    const std::vector<std::string> names =
        published_names(stack_and_number.at(0), stack_and_number.at(1), name.substr(0, dot));
    for (size_t i = 0; const Tensor& share : out.chunk(std::ssize(names)))
      read(names[i++] + name.substr(dot), share);
  }

  // Fills one parameter of the embeddings group, such as "words", "output.bias" or
  // "encoder.positions".
  void fill_embeddings(const std::string& name, const Tensor& out) const {
    const std::string stack = name.substr(0, name.find('.'));
    if (name == "words") {
      read(word_table(), out.slice(0, 0, model_.vocab_size));
    } else if (name == "output.weight") {
      read(files_.has(names_.output_weight) ? names_.output_weight : word_table(),
           out.slice(0, 0, model_.vocab_size));
    } else if (name == "output.bias") {
      if (files_.has(names_.output_bias))
        read(names_.output_bias, out.slice(0, 0, model_.vocab_size).unsqueeze(0));
    } else if (name.ends_with(".positions")) {
      read_positions(in_stack(names_.positions, stack), out);
      if (!names_.token_types.empty()) add_first_token_type(out);
    } else {
      read(in_stack(names_.embedding_norm, stack) + name.substr(name.rfind('.')), out);
    }
  }

  bool has_layer(std::string_view stack, int64_t number) const {
    return files_.has(published_names(stack, std::to_string(number), "feed_forward.out")[0] +
                      ".weight");
  }

 private:
  static std::string in_stack(std::string_view pattern, std::string_view stack) {
    return replace_all(pattern, "{stack}", stack);
  }

  std::vector<std::string> published_names(std::string_view stack, std::string_view number,
                                           std::string own) const {
    if (own == "final_norm") return {in_stack(names_.final_norm, stack)};
    if (own == "feed_forward.in" && is_gated(model_.activation) &&
        names_.layer.contains("feed_forward.gated_in"))
      own = "feed_forward.gated_in";
    const bool is_decoders = stack == "decoder" && names_.decoder_layer.contains(own);
    std::vector<std::string> names = (is_decoders ? names_.decoder_layer : names_.layer).at(own);
    const std::string prefix = replace_all(in_stack(names_.layer_prefix, stack), "{layer}", number);
    for (std::string& name : names) name.insert(0, prefix);
    return names;
  }

  const std::string& word_table() const {
    const auto found =
        std::ranges::find_if(names_.words, [&](const auto& name) { return files_.has(name); });
    return found != names_.words.end() ? *found : names_.words.front();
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

  // Adds the embedding of token type 0 to each position's, since all tokens here have that type.
  void add_first_token_type(const Tensor& positions) const {
    constexpr int64_t kMostTypes = 1024;
    const std::string& name = names_.token_types;
    const std::vector<int64_t>& shape = files_.shape(name);
    const Tensor types = at::empty(
        {std::clamp<int64_t>(shape.empty() ? 1 : shape[0], 1, kMostTypes), model_.dim}, at::kFloat);
    read(name, types);
    positions.add_(types[0]);
  }

  const WeightFiles& files_;
  const hub::Architecture& model_;
  const hub::WeightNames& names_;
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
