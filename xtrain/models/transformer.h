#pragma once

#include <memory>
#include <optional>

#include "xtrain/kernels/activation.h"
#include "xtrain/lexicon/shortlist.h"
#include "xtrain/models/encoder_decoder.h"
#include "xtrain/models/exportable.h"
#include "xtrain/models/training_pairs.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/nn/transformer_options.h"

namespace xtrain {

class TransformerCore;
namespace nn {
struct StackOptions;
}

class Transformer final : public Model, public EncoderDecoder, public Weighted, public Exportable {
 public:
  using AlsoA = EncoderDecoder;

  struct Args {
    Child<Reader> src_reader{};
    Child<Reader> trg_reader{};
    int dim = 512;
    int layers = 6;
    std::optional<int> encoder_layers{};
    std::optional<int> decoder_layers{};
    int heads = 8;
    std::optional<int> ff_dim{};
    nn::NormPlace norm = nn::NormPlace::pre;
    Activation activation = Activation::relu;
    Positions positions = Positions::sinusoidal;
    bool tie_embeddings = true;
    double dropout = 0.1;
    double attention_dropout = 0;
    std::optional<double> activation_dropout{};
    double label_smoothing = 0.1;
    Child<Inference> inference{R"(!AutoRegressiveInference
      batcher: !SrcBatcher {batch_size: 32}
      search_strategy: !BeamSearch
        beam_size: 5
        max_len: 1024
        max_len_ratio: 3
        len_norm: !PolynomialNormalization {apply_during_search: true})"};
    double r_drop = 0;
    int lora_rank = 0;
    std::optional<double> lora_alpha{};
    int shortlist = 0;
    bool drops_layers = false;

    bool has_shortlist() const { return shortlist > 0; }
    nn::StackOptions stack_options(bool is_decoder) const;
    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Model>(
      "Transformer", "An encoder-decoder Transformer (Vaswani et al., 2017).", kNeedsWarmup,
      trait_if(kLearnsFromAllPairs, &Args::has_shortlist),
      arg("src_reader", &Args::src_reader,
          "Reads the source. The embeddings of any factors are added to the words'.")
          .or_ref("model.src_reader")
          .required(),
      arg("trg_reader", &Args::trg_reader, "Reads and writes the target.")
          .or_ref("model.trg_reader")
          .required(),
      arg("dim", &Args::dim, "The width of embeddings and layers.")
          .or_global("default_layer_dim")
          .at_least(1),
      arg("layers", &Args::layers, "Layers in the encoder, and in the decoder.")
          .at_least(1)
          .at_most(1000),
      arg("encoder_layers", &Args::encoder_layers, "Overrides `layers` for the encoder.")
          .at_least(1)
          .at_most(1000),
      arg("decoder_layers", &Args::decoder_layers, "Overrides `layers` for the decoder.")
          .at_least(1)
          .at_most(1000),
      arg("heads", &Args::heads, "Attention heads. They divide `dim`.").at_least(1),
      arg("ff_dim", &Args::ff_dim, "The feed-forward width; 4 × dim by default.").at_least(1),
      arg("norm", &Args::norm, "Layer norm before each sublayer, or after its residual sum."),
      arg("activation", &Args::activation, "The feed-forward function."),
      arg("positions", &Args::positions,
          "Sinusoids added to the embeddings, or rotations in self-attention."),
      arg("tie_embeddings", &Args::tie_embeddings,
          "The output layer uses the target embeddings; so does the source if both sides have one "
          "reader (by `!Ref`)."),
      arg("dropout", &Args::dropout, "On embeddings and on each sublayer's output.")
          .or_global("dropout")
          .at_least(0)
          .below(1),
      arg("attention_dropout", &Args::attention_dropout, "On attention weights.")
          .at_least(0)
          .below(1),
      arg("activation_dropout", &Args::activation_dropout,
          "Inside the feed-forward layer; `dropout` by default.")
          .at_least(0)
          .below(1),
      arg("label_smoothing", &Args::label_smoothing,
          "The share of the target spread over the vocabulary, in dev loss too.")
          .at_least(0)
          .below(1),
      arg("r_drop", &Args::r_drop,
          "R-Drop's α (Liang et al., 2021): training makes two passes with different dropout, and "
          "adds α / 4 times their two KL divergences to their mean loss.")
          .at_least(0),
      arg("lora_rank", &Args::lora_rank,
          "Above 0, freeze all weights of a loaded model, and train adapters of this rank (LoRA; "
          "Hu et al., 2021) on every linear map of its layers.")
          .at_least(0)
          .at_most(4096),
      arg("lora_alpha", &Args::lora_alpha,
          "The adapters are scaled by lora_alpha / lora_rank; by default, by 2.")
          .above(0),
      arg("shortlist", &Args::shortlist,
          "Above 0, a search scores only so many of the commonest target tokens, and so many "
          "translations of each source token, as the training pairs suggest them.")
          .at_least(0)
          .at_most(Shortlist::kMostPerToken),
      arg("drops_layers", &Args::drops_layers,
          "A loaded model may have more layers than are asked for. It keeps the lowest."),
      arg("inference", &Args::inference, "How it predicts."));

  Transformer(const Args& args, Context& context);
  ~Transformer() override;

  const Args& args() const { return args_; }
  const Reader& src_reader() const override { return *src_reader_; }
  const Reader& trg_reader() const override { return *trg_reader_; }
  const Inference& inference() const override { return *inference_; }

  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;
  std::unique_ptr<Decoding> start(const PackedIds& sources) const override;
  bool is_reentrant() const override { return true; }
  SearchSettings search_settings() const override { return {.rules = {.no_loops = true}}; }
  Trace trace(const Batch& batch, Pass& pass) const override;
  void export_to(ExportFormat format, const Path& folder) override;

 private:
  Args args_;
  std::shared_ptr<Reader> src_reader_;
  std::shared_ptr<Reader> trg_reader_;
  std::shared_ptr<Inference> inference_;
  std::unique_ptr<const TransformerCore> core_;
};

}  // namespace xtrain
