#pragma once

#include <array>
#include <exception>
#include <functional>
#include <optional>

#include "xtrain/base/state.h"
#include "xtrain/models/transformer_core.h"
#include "xtrain/pretrained/publication.h"
#include "xtrain/pretrained/source.h"

namespace xtrain {

class WeightFiles;

enum class FrozenPrecision : uint8_t { float32, bfloat16 };
constexpr auto names_of(FrozenPrecision /*unused*/) { return std::array{"float32", "bfloat16"}; }

struct TuningArgs {
  bool freeze_embeddings = false;
  int frozen_layers = 0;
  int lora_rank = 0;
  std::optional<double> lora_alpha{};
  std::optional<double> dropout{};
  int cache_mb = 4096;
  FrozenPrecision frozen_precision = FrozenPrecision::float32;
  bool recompute = false;

  void check(Problems& problems) const;
};

constexpr std::tuple kTuningRows{
    arg("freeze_embeddings", &TuningArgs::freeze_embeddings,
        "Leave the embeddings, and any output layer, as they are."),
    arg("frozen_layers", &TuningArgs::frozen_layers,
        "Leave so many of the encoder's lowest layers as they are, and the embeddings.")
        .at_least(0),
    arg("lora_rank", &TuningArgs::lora_rank,
        "Above 0, freeze the published weights, and train adapters of this rank (LoRA; Hu et al., "
        "2021) on every linear map of the layers that would otherwise learn.")
        .at_least(0)
        .at_most(4096),
    arg("lora_alpha", &TuningArgs::lora_alpha,
        "The adapters are scaled by lora_alpha / lora_rank; by default, by 2.")
        .above(0),
    arg("dropout", &TuningArgs::dropout,
        "In place of each dropout rate of the model's config that is not 0.")
        .at_least(0)
        .below(1),
    arg("cache_mb", &TuningArgs::cache_mb,
        "Memory for what the frozen layers make of the training sentences. It changes the speed, "
        "not the result.")
        .at_least(0)
        .may_change(),
    arg("frozen_precision", &TuningArgs::frozen_precision,
        "bfloat16 rounds the weights that the model freezes, and halves their memory and their "
        "file."),
    arg("recompute", &TuningArgs::recompute,
        "Keep only each layer's input in training, and run the layer again for its gradients. "
        "Without it, that begins only if a single sentence does not fit the memory.")
        .may_change()};

// Declares a published model as our layers, and loads it. Its groups of weights are `embeddings`,
// `encoder.N`, `decoder.N` and `lora`.
class Backbone : public Weighted, public Stateful, public Exportable {
 public:
  // Saves nothing. Missing published weights are an error here, unless a resumed run restores its
  // own.
  void exchange(const State& state) override;
  void export_to(ExportFormat format, const Path& folder) final;

 protected:
  struct Layout {
    TuningArgs tuning;
    bool freeze_encoder = false;
    Token added_tokens = 0;
    bool learns_embeddings = false;  // Train the embeddings even if other weights are frozen.
    double rate_factor = 1;          // Multiplies the learning rate of the published weights.
  };

  Backbone(const SourceArgs& args, PretrainedSource::Kind kind, Context& context,
           const std::string& prefix = "")
      : source_(args, kind, context, prefix) {}

  const PretrainedSource& source() const { return source_; }
  PretrainedSource& source() { return source_; }
  const hub::Architecture& architecture() const { return source_.architecture(); }
  // Declares and loads the weights; a constructor calls it. `adjust` is run only on weights that
  // have just come from the source.
  void assemble(const Layout& layout, Context& context,
                const std::function<void(const WeightFiles&)>& adjust = {});
  // The model as it would be published. It has all the weights, in xtrain's order of tokens.
  virtual Publication publication();
  // A dropout rate of the published config, or what takes its place.
  double rate(double published) const {
    return published > 0 ? tuning_.dropout.value_or(published) : 0;
  }

  // The last `count` of: the embeddings, and each encoder layer's output. Each is [tokens, dim].
  std::vector<Tensor> encoder_states(const PackedIds& sentences, const Packing& rows, int64_t count,
                                     Pass& pass) const {
    return encoder_->states(sentences, rows, count, pass);
  }
  // The following are for a model with a decoder.
  const TransformerCore::Layers& layers() const { return layers_.value(); }
  const Tensor& words() const { return layers().target_embedding.words; }
  const Tensor& output_weight() const { return layers().output_weight; }
  const Tensor& output_bias() const { return layers().output_bias; }

 private:
  nn::StackOptions stack_options(bool is_decoder) const;
  TransformerEmbedding declare_embedding(const Scope& scope, const Tensor& words) const;
  nn::TransformerStack declare_stack(bool is_decoder, int64_t frozen_layers);
  void declare_encoder(const Tensor& words, int64_t frozen_layers);
  void declare_decoder(const Tensor& words, int64_t vocab_size);
  // Call it before declaring anything in the group.
  ParameterGroup& published_group(const std::string& part, bool is_frozen);
  std::string memory_advice() const;
  void allocate(double rate_factor, const Context& context);

  PretrainedSource source_;
  TuningArgs tuning_;
  std::shared_ptr<const TransformerEncoder> encoder_;
  std::optional<TransformerCore::Layers> layers_;
  std::exception_ptr missing_weights_;
};

}  // namespace xtrain
