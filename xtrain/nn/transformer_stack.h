#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "xtrain/nn/adapted_linear.h"
#include "xtrain/nn/layers.h"
#include "xtrain/nn/relative_position_bias.h"
#include "xtrain/nn/transformer_options.h"

namespace xtrain::nn {

// In some layers of an encoder, a token sees only its neighbours.
struct LocalAttention {
  std::vector<bool> is_local;  // For each layer.
  int64_t reach;               // On each side.
  double rotary_base;
};

struct StackOptions {
  int64_t layers;
  int64_t dim;
  int64_t heads;
  int64_t ff_dim;
  NormPlace norm;
  Activation activation;
  bool rotary;
  bool is_decoder;  // Causal, and attends to a source.
  double dropout;
  double attention_dropout;
  double activation_dropout;
  std::optional<int64_t> head_dim{};  // dim / heads by default.
  std::optional<float> score_scale{};
  std::optional<DistanceBuckets> distances{};
  kernels::Norm norm_kind{};
  Bias bias = Bias::with;  // In linear maps and norms.
  double rotary_base = ops::kSinusoidBase;
  std::optional<LocalAttention> local{};
  bool input_is_normalised = false;  // The first sublayer then has no norm before it.
  bool recomputes = false;           // In all training, and not only when the Pass asks for it.
};

// The factor by which the output of LoRA's adapters is scaled.
inline double lora_scale(int rank, std::optional<double> alpha) {
  return alpha ? *alpha / rank : 2;
}

// An encoded source.
struct Memory {
  Tensor states;  // [rows, dim]
  Packing rows;
};

// What a decoder keeps between steps, for each of its hypotheses.
class DecoderCache {
 public:
  // Hypothesis i goes on from the former hypothesis parents[i].
  void reorder(std::span<const int32_t> parents);

  // A hypothesis's attention over the source at the last step, averaged over the top layer's heads.
  Tensor attention(int64_t hypothesis, int64_t heads) const;

 private:
  friend class TransformerStack;

  // Drops the cached rows of pruned hypotheses, once there are many.
  void compact();

  // Each layer's keys and values, [rows, 2 * dim]. Each step appends rows; a hypothesis is a list
  // of row indices.
  std::vector<Tensor> own_;
  std::vector<Tensor> source_;
  std::vector<std::vector<int32_t>> own_rows_;
  std::vector<std::vector<int32_t>> source_rows_;
  int32_t used_rows_ = 0;
  int32_t rows_after_compacting_ = 0;
  Tensor last_queries_;
  std::optional<float> score_scale_;
};

// The layers of a Transformer encoder or decoder (Vaswani et al., 2017), on packed rows.
class TransformerStack {
 public:
  TransformerStack(const Scope& scope, const StackOptions& options)
      : TransformerStack(Place{scope}, options) {}
  TransformerStack(const Place& place, const StackOptions& options);
  // Declares each layer in its own Place. The relative position bias goes with the first layer, and
  // a final norm with the last.
  TransformerStack(const std::function<Place(int64_t layer)>& place_of,
                   const StackOptions& options);

  const StackOptions& options() const { return options_; }

  // [rows, dim] -> [rows, dim]. `source` is for a decoder.
  Tensor forward(const Tensor& x, const Packing& rows, Pass& pass,
                 const Memory* source = nullptr) const;

  // Runs one layer of an encoder. The last layer includes any final norm.
  Tensor forward_layer(int64_t layer, const Tensor& x, const Packing& rows, Pass& pass) const;

  // Starts decoding with one hypothesis for each sentence.
  DecoderCache start(const Memory& source) const;
  // [hypotheses, dim] -> [hypotheses, dim]
  Tensor step(const Tensor& x, const Packing& rows, DecoderCache& cache) const;

 private:
  // norm -> in -> (attention or activation) -> out -> residual
  struct Sublayer {
    Sublayer(const Place& place, const StackOptions& options, int64_t inner_dim, int64_t count,
             bool has_norm = true);

    std::optional<LayerNorm> norm;
    AdaptedLinear in;
    AdaptedLinear out;
  };

  struct Layer {
    Sublayer self_attention;
    std::optional<Sublayer> source_attention;
    std::optional<AdaptedLinear> source_kv;
    Sublayer feed_forward;
  };

  struct Range {
    size_t begin;
    size_t end;
  };

  void add_layer(const Place& place);
  int64_t head_dim() const { return options_.head_dim.value_or(options_.dim / options_.heads); }
  ops::Scoring self_scoring(int64_t longest) const;
  Tensor forward(Range range, const Tensor& x, const Packing& rows, Pass& pass,
                 const Memory* source) const;
  // Keeps what the backward pass needs.
  Tensor forward_at_once(Range range, const Tensor& x, const Packing& rows, Pass& pass,
                         const Memory* source, const ops::Scoring& scoring) const;
  bool is_local(size_t layer) const { return options_.local && options_.local->is_local[layer]; }
  // Training and decoding differ only in where attention finds its keys and values.
  template <class AttendSelf, class AttendSource>
  Tensor run(Range range, Tensor x, const Packing& rows, Pass& pass, const AttendSelf& attend_self,
             const AttendSource& attend_source) const;

  StackOptions options_;
  std::vector<Layer> layers_;
  std::optional<LayerNorm> final_norm_;
  std::optional<RelativePositionBias> distances_;
};

}  // namespace xtrain::nn
