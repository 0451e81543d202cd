#include "xtrain/parts/bridges.h"

#include "xtrain/base/strings.h"
#include "xtrain/nn/layers.h"
#include "xtrain/parts/transforms.h"

namespace xtrain {
namespace {

struct BridgeArgs {
  int dec_layers = 1;
  int dec_dim = 512;
};

constexpr auto kDecLayersRow =
    layers_arg("dec_layers", &BridgeArgs::dec_layers, "The decoder's layers.");
constexpr auto kDecDimRow = width_arg("dec_dim", &BridgeArgs::dec_dim, "The decoder's width.");

std::vector<FinalState> top_states(const Sequence& source, int count, const std::string& bridge) {
  if (std::ssize(source.finals) >= count) return {source.finals.end() - count, source.finals.end()};
  throw InputError(
      "{} needs a final state for each of {}, but the encoder has {}; deepen it, or use !NoBridge",
      bridge, count_of(count, "decoder layer"), source.finals.size());
}

class NoBridge final : public Bridge {
 public:
  using Args = BridgeArgs;
  static constexpr auto spec =
      component<Bridge>("NoBridge", "Starts from zeros.", kDecLayersRow, kDecDimRow);

  explicit NoBridge(const Args& args) : args_(args) {}

  std::vector<FinalState> first_states(const Sequence& source) const override {
    const Tensor zeros = source.values.new_zeros({source.rows.sentences(), args_.dec_dim});
    return std::vector(args_.dec_layers, FinalState{zeros, zeros});
  }

 private:
  Args args_;
};

class CopyBridge final : public Bridge {
 public:
  using Args = BridgeArgs;
  static constexpr auto spec =
      component<Bridge>("CopyBridge", "Copies the final states of the encoder's top layers.",
                        kDecLayersRow, kDecDimRow);

  CopyBridge(const Args& args, Context& context)
      : layers_(args.dec_layers), width_(context, "dec_dim", args.dec_dim), path_(context.path()) {}

  std::vector<FinalState> first_states(const Sequence& source) const override {
    std::vector<FinalState> states = top_states(source, layers_, path_);
    for (const FinalState& state : states) width_.of(state.h);
    return states;
  }

 private:
  int layers_;
  Width width_;
  std::string path_;
};

class LinearBridge final : public Bridge, public Weighted {
 public:
  struct Args {
    BridgeArgs decoder{};
    int enc_dim = 512;
    InitArgs init{};
    Child<Transform> projector{};
  };
  static constexpr auto spec = component<Bridge>(
      "LinearBridge",
      "c is one linear map, for all layers, of the encoder's final h; h is tanh(c).",
      include(&Args::decoder, std::tuple{kDecLayersRow, kDecDimRow}),
      width_arg("enc_dim", &Args::enc_dim, "The encoder's width."), include(&Args::init, kInitRows),
      arg("projector", &Args::projector, "A map to use in place of its own."));

  LinearBridge(const Args& args, Context& context)
      : layers_(args.decoder.dec_layers),
        input_(context, "enc_dim", args.enc_dim),
        path_(context.path()),
        given_(context.build(args.projector)) {
    if (!given_) {
      own_.emplace(Scope(parameters()), args.enc_dim, args.decoder.dec_dim,
                   Initializers(args.init, context));
    }
    parameters().allocate(context.random());
  }

  std::vector<FinalState> first_states(const Sequence& source) const override {
    std::vector<FinalState> states = top_states(source, layers_, path_);
    for (FinalState& state : states) {
      state.c = given_ ? given_->apply(state.h) : (*own_)(input_.of(state.h));
      state.h = state.c.tanh();
    }
    return states;
  }

 private:
  int layers_;
  Width input_;
  std::string path_;
  std::shared_ptr<Transform> given_;
  std::optional<nn::Linear> own_;
};

}  // namespace

void register_bridges(Registry& registry) {
  registry.add<NoBridge>();
  registry.add<CopyBridge>();
  registry.add<LinearBridge>();
}

}  // namespace xtrain
