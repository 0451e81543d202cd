#include "xtrain/pretrained/published_weights.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "xtrain/nn/ops.h"
#include "xtrain/pretrained/hub/weight_names.h"

namespace xtrain {
namespace {

class PublishedWeights {
 public:
  PublishedWeights(const WeightFiles& files, const PretrainedSource& source)
      : files_(files), model_(source.architecture()), kept_(source.kept_tokens()) {}

  void fill(const std::string& parameter, const Tensor& out) const {
    using enum hub::PublishedPlace::Kind;
    const auto [kind, names] = hub::published_place(model_, parameter);
    const auto present =
        std::ranges::find_if(names, [&](const auto& name) { return files_.has(name); });
    const std::string& name = present != names.end() ? *present : names.front();
    if (kind == stacked) {
      for (size_t i = 0; const Tensor& share : out.chunk(std::ssize(names)))
        share.copy_(files_.read(names[i++], share.sizes().vec()));
    } else if (kind == positions) {
      fill_positions(name, out);
    } else if (kind != output_bias) {
      fill_tokens(files_.read(name, {tokens_in(name, 0), out.size(1)}), out);
    } else if (present != names.end()) {
      fill_tokens(files_.read(name, {1, tokens_in(name, 1)})[0], out);
    }
  }

 private:
  // How many tokens a table should have. After trimming, the config no longer says.
  int64_t tokens_in(const std::string& name, size_t axis) const {
    if (kept_.empty()) return model_.vocab_size;
    const std::vector<int64_t>& shape = files_.shape(name);
    return std::max<int64_t>(axis < shape.size() ? shape[axis] : 0, kept_.back() + 1);
  }

  void fill_tokens(const Tensor& all, const Tensor& out) const {
    out.narrow(0, 0, model_.vocab_size).copy_(kept_.empty() ? all : ops::gather_rows(all, kept_));
  }

  // The embedding of token type 0 is added to each position's, since all tokens here have that
  // type.
  void fill_positions(const std::string& name, const Tensor& out) const {
    constexpr int64_t kMostTypes = 1024;
    const Tensor sum = at::zeros(out.sizes(), at::kFloat);
    sum.copy_(files_.read(name, {model_.unused_positions + model_.positions, out.size(1)})
                  .slice(0, model_.unused_positions));
    if (const std::string& types = model_.family->weights.token_types; !types.empty()) {
      const std::vector<int64_t>& shape = files_.shape(types);
      sum.add_(files_.read(types, {std::clamp<int64_t>(shape.empty() ? 1 : shape[0], 1, kMostTypes),
                                   out.size(1)})[0]);
    }
    out.copy_(sum);
  }

  const WeightFiles& files_;
  const hub::Architecture& model_;
  const Tokens& kept_;
};

}  // namespace

void expect_no_further_layers(const WeightFiles& files, const PretrainedSource& source) {
  const hub::Architecture& model = source.architecture();
  const auto expect = [&](std::string_view stack, int64_t layers) {
    const auto has_layer = [&](int64_t number) {
      return files.has(
          hub::published_place(model, fmt::format("{}.{}.feed_forward.out.weight", stack, number))
              .names[0]);
    };
    int64_t found = layers;
    while (has_layer(found)) ++found;
    if (found == layers) return;
    throw InputError("{}: its weights have {} {} layers, but config.json says {}", source.name(),
                     found, stack, layers);
  };
  expect("encoder", model.encoder.layers);
  if (model.decoder) expect("decoder", model.decoder->layers);
}

void load_published_group(const WeightFiles& files, const PretrainedSource& source,
                          const std::string& part, const ParameterGroup& group) {
  const PublishedWeights published(files, source);
  const Tensor on_host = group.weights().cpu();
  for (const Parameter& parameter : group.parameters()) {
    published.fill(join_path(part, parameter.name),
                   on_host.narrow(0, parameter.offset, parameter.size).view(parameter.shape));
  }
  group.weights().copy_(on_host);
}

Tensor fixed_positions(const hub::Architecture& model) {
  using enum hub::LayerOptions::Positions;
  const auto kind = model.family->layers.positions;
  if (kind == sinusoidal)
    return ops::sinusoids(model.positions, model.dim).narrow(0, 0, model.positions);
  if (kind != fairseq_sinusoidal) return {};
  // fairseq's last frequency is exactly 1 / base. It works in float32, and the weights learnt that.
  const int64_t half = model.dim / 2;
  const double step =
      std::log(ops::kSinusoidBase) / static_cast<double>(std::max<int64_t>(half - 1, 1));
  const Tensor angles =
      at::arange(model.unused_positions, model.unused_positions + model.positions, at::kFloat)
          .outer(at::arange(half, at::kFloat).mul(-step).exp());
  return at::cat(
      {angles.sin(), angles.cos(), at::zeros({model.positions, model.dim % 2}, at::kFloat)}, 1);
}

}  // namespace xtrain
