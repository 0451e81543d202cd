#include "xtrain/parts/transforms.h"

#include <ATen/ops/elu.h>
#include <ATen/ops/selu.h>

#include "xtrain/nn/layers.h"

namespace xtrain {
namespace {

enum class Squashing : uint8_t { tanh, relu, rectify, sigmoid, elu, selu, asinh, identity };
constexpr auto names_of(Squashing /*unused*/) {
  return std::array{"tanh", "relu", "rectify", "sigmoid", "elu", "selu", "asinh", "identity"};
}

Tensor squash(const Tensor& x, Squashing function) {
  switch (function) {
    case Squashing::tanh:
      return x.tanh();
    case Squashing::relu:
    case Squashing::rectify:
      return x.relu();
    case Squashing::sigmoid:
      return x.sigmoid();
    case Squashing::elu:
      return at::elu(x);
    case Squashing::selu:
      return at::selu(x);
    case Squashing::asinh:
      return x.asinh();
    case Squashing::identity:
      break;
  }
  return x;
}

struct AffineArgs {
  int input_dim = 512;
  int output_dim = 512;
  bool bias = true;
  InitArgs init{};
};

constexpr std::tuple kAffineRows{
    width_arg("input_dim", &AffineArgs::input_dim, "The input's width."),
    width_arg("output_dim", &AffineArgs::output_dim, "The output's width."),
    arg("bias", &AffineArgs::bias, "Whether to add a bias."),
    include(&AffineArgs::init, kInitRows)};

template <class Args>
constexpr auto kActivationRow =
    arg("activation", &Args::activation, "The function; `rectify` is `relu`.");

// Affine layers of the given widths, the base of all built-in transforms.
class Perceptron : public Transform, public Weighted {
 public:
  Tensor apply(const Tensor& x) const final {
    Tensor y = input_.of(x);
    for (const nn::Linear& layer : layers_) {
      y = squash(layer(y), &layer == &layers_.back() ? last_ : inner_);
    }
    return y;
  }

 protected:
  struct Shape {
    Squashing last = Squashing::identity;
    int64_t aux_input_dim = 0;
    Squashing inner = Squashing::identity;
    std::vector<int64_t> hidden_dims{};
  };

  Perceptron(const AffineArgs& args, Shape shape, Context& context)
      : input_(context, shape.aux_input_dim > 0 ? "input_dim + aux_input_dim" : "input_dim",
               args.input_dim + shape.aux_input_dim),
        inner_(shape.inner),
        last_(shape.last) {
    const Initializers init(args.init, context);
    shape.hidden_dims.push_back(args.output_dim);
    for (int64_t inputs = args.input_dim + shape.aux_input_dim;
         const int64_t outputs : shape.hidden_dims) {
      layers_.emplace_back(Scope(parameters(), std::to_string(layers_.size())), inputs, outputs,
                           init, args.bias ? nn::Bias::with : nn::Bias::without);
      inputs = outputs;
    }
    parameters().allocate(context.random());
  }

  const nn::Linear& first_layer() const { return layers_.front(); }

 private:
  Width input_;
  Squashing inner_;
  Squashing last_;
  std::vector<nn::Linear> layers_;
};

struct Linear final : Perceptron, Projector {
  using AlsoA = Projector;
  struct Args {
    AffineArgs affine{};
  };
  static constexpr auto spec =
      component<Transform>("Linear", "An affine map.", include(&Args::affine, kAffineRows));

  Linear(const Args& args, Context& context) : Perceptron(args.affine, {}, context) {}
  const Tensor& weight() const override { return first_layer().weight; }
  const Tensor& bias() const override { return first_layer().bias; }
};

struct NonLinear final : Perceptron {
  struct Args {
    AffineArgs affine{};
    Squashing activation = Squashing::tanh;
  };
  static constexpr auto spec =
      component<Transform>("NonLinear", "An affine map and an activation.",
                           include(&Args::affine, kAffineRows), kActivationRow<Args>);

  NonLinear(const Args& args, Context& context)
      : Perceptron(args.affine, {args.activation}, context) {}
};

struct AuxNonLinear final : Perceptron {
  struct Args {
    AffineArgs affine{};
    Squashing activation = Squashing::tanh;
    int aux_input_dim = 512;
  };
  static constexpr auto spec = component<Transform>(
      "AuxNonLinear", "A `!NonLinear` over two inputs side by side.",
      include(&Args::affine, kAffineRows), kActivationRow<Args>,
      width_arg("aux_input_dim", &Args::aux_input_dim, "The second input's width."));

  AuxNonLinear(const Args& args, Context& context)
      : Perceptron(args.affine, {args.activation, args.aux_input_dim}, context) {}
};

struct MLP final : Perceptron {
  struct Args {
    AffineArgs affine{};
    Squashing activation = Squashing::tanh;
    int hidden_dim = 512;
    int hidden_layers = 1;
  };
  static constexpr auto spec = component<Transform>(
      "MLP", "Hidden layers with an activation, then a linear one.",
      include(&Args::affine, kAffineRows), kActivationRow<Args>,
      width_arg("hidden_dim", &Args::hidden_dim, "The hidden layers' width."),
      layers_arg("hidden_layers", &Args::hidden_layers, "How many hidden layers."));

  MLP(const Args& args, Context& context)
      : Perceptron(args.affine,
                   {.inner = args.activation,
                    .hidden_dims = std::vector<int64_t>(args.hidden_layers, args.hidden_dim)},
                   context) {}
};

}  // namespace

void register_transforms(Registry& registry) {
  registry.add<Linear>();
  registry.add<NonLinear>();
  registry.add<AuxNonLinear>();
  registry.add<MLP>();
}

}  // namespace xtrain
