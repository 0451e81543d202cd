#include "xtrain/pretrained/hub/weight_names.h"

#include <fmt/ranges.h>

#include <span>

#include "xtrain/base/strings.h"

namespace xtrain::hub {
namespace {

using NameParts = std::span<const std::string_view>;

std::string in_stack(std::string_view pattern, std::string_view stack) {
  return replace_all(pattern, "{stack}", stack);
}

// `parts` is like {"words"}, {"output", "bias"} or {"encoder", "norm", "weight"}.
PublishedPlace place_in_embeddings(const WeightNames& names, NameParts parts) {
  using enum PublishedPlace::Kind;
  if (parts[0] == "words") return {words, names.words};
  if (parts[0] == "output" && parts[1] == "bias") return {output_bias, {names.output_bias}};
  if (parts[0] == "output") {
    PublishedPlace place{output_layer, names.words};
    place.names.insert(place.names.begin(), names.output_weight);
    return place;
  }
  if (parts[1] == "positions") return {positions, {in_stack(names.positions, parts[0])}};
  const std::string& owner = parts[1] == "norm" ? names.embedding_norm : names.embedding_projection;
  return {stacked, {fmt::format("{}.{}", in_stack(owner, parts[0]), parts.back())}};
}

// `own` is a map or a norm, such as "feed_forward.in".
std::vector<std::string> names_in_layer(const Architecture& model, std::string_view stack,
                                        std::string_view number, std::string own) {
  const WeightNames& names = model.family->weights;
  if (own == "final_norm") return {in_stack(names.final_norm, stack)};
  if (own == "feed_forward.in" && is_gated(model.activation) &&
      names.layer.contains("feed_forward.gated_in"))
    own = "feed_forward.gated_in";
  const bool is_decoders = stack == "decoder" && names.decoder_layer.contains(own);
  std::vector<std::string> found = (is_decoders ? names.decoder_layer : names.layer).at(own);
  const std::string prefix = replace_all(in_stack(names.layer_prefix, stack), "{layer}", number);
  for (std::string& name : found) name.insert(0, prefix);
  return found;
}

}  // namespace

PublishedPlace published_place(const Architecture& model, std::string_view parameter) {
  const std::vector<std::string_view> parts = split(parameter, '.');
  if (parts[0] == "embeddings")
    return place_in_embeddings(model.family->weights, NameParts(parts).subspan(1));
  const std::string own = fmt::to_string(fmt::join(parts.begin() + 2, parts.end() - 1, "."));
  PublishedPlace place{PublishedPlace::Kind::stacked,
                       names_in_layer(model, parts[0], parts[1], own)};
  for (std::string& name : place.names) name.append(".").append(parts.back());
  return place;
}

}  // namespace xtrain::hub
