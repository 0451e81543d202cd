#include "xtrain/parts/attenders.h"

#include <cmath>

#include "xtrain/nn/layers.h"

namespace xtrain {
namespace {

Attender::Attend by_dot_product(const Tensor& keys, const Sequence& source,
                                std::function<Tensor(const Tensor&)> checked) {
  const ops::AttendedSource attended{ops::LoopInput(keys), ops::LoopInput(source.values),
                                     std::nullopt, source.rows};
  return [attended, checked = std::move(checked)](const Tensor& states,
                                                  std::span<const int32_t> sentences) {
    return ops::attention_step(checked(states), sentences, attended);
  };
}

class MlpAttender final : public Attender, public Weighted {
 public:
  struct Args {
    int input_dim = 512;
    int state_dim = 512;
    int hidden_dim = 512;
    InitArgs init{};
  };
  static constexpr auto spec = component<Attender>(
      "MlpAttender", "Scores a source position as v · tanh(W source + b + U state).",
      width_arg("input_dim", &Args::input_dim, "The encoder's width."),
      width_arg("state_dim", &Args::state_dim, "The decoder's width."),
      width_arg("hidden_dim", &Args::hidden_dim, "The width of v."),
      include(&Args::init, kInitRows), kTruncateDecBatches);

  MlpAttender(const Args& args, Context& context)
      : input_(context, "input_dim", args.input_dim),
        state_(context, "state_dim", args.state_dim),
        keys_(Scope(parameters(), "source"), args.input_dim, args.hidden_dim, {args.init, context}),
        queries_(Scope(parameters(), "state"), args.state_dim, args.hidden_dim,
                 {args.init, context}, nn::Bias::without),
        readout_(parameters().declare(
            "readout", {args.hidden_dim},
            context.build(args.init.weights.param_init)->for_matrix(args.hidden_dim, 1))) {
    parameters().allocate(context.random());
  }

  Attend start(const Sequence& source) const override {
    const ops::AttendedSource attended{ops::LoopInput(keys_(input_.of(source.values))),
                                       ops::LoopInput(source.values), ops::LoopInput(readout_),
                                       source.rows};
    return [this, attended, query = ops::LoopWeight(queries_.weight)](
               const Tensor& states, std::span<const int32_t> sentences) {
      return ops::attention_step(query(state_.of(states)), sentences, attended);
    };
  }

 private:
  Width input_;
  Width state_;
  nn::Linear keys_;
  nn::Linear queries_;
  Tensor readout_;
};

class DotAttender final : public Attender {
 public:
  struct Args {
    bool scale = true;
  };
  static constexpr auto spec = component<Attender>(
      "DotAttender", "Scores a source position by its dot product with the state.",
      arg("scale", &Args::scale, "Divide by the square root of the width."), kTruncateDecBatches);

  DotAttender(const Args& args, Context& context) : scale_(args.scale), path_(context.path()) {}

  Attend start(const Sequence& source) const override {
    const int64_t dim = source.values.size(1);
    return by_dot_product(
        source.values.div(scale_ ? std::sqrt(dim) : 1), source, [this, dim](const Tensor& states) {
          if (states.size(1) == dim) return states;
          throw InputError("{} needs equal widths, but the encoder's is {} and the decoder's {}",
                           path_, dim, states.size(1));
        });
  }

 private:
  bool scale_;
  std::string path_;
};

class BilinearAttender final : public Attender, public Weighted {
 public:
  struct Args {
    int input_dim = 512;
    int state_dim = 512;
    WeightInit init{};
  };
  static constexpr auto spec =
      component<Attender>("BilinearAttender", "Scores a source position as state · W source.",
                          width_arg("input_dim", &Args::input_dim, "The encoder's width."),
                          width_arg("state_dim", &Args::state_dim, "The decoder's width."),
                          include(&Args::init, kWeightInitRows), kTruncateDecBatches);

  BilinearAttender(const Args& args, Context& context)
      : input_(context, "input_dim", args.input_dim),
        state_(context, "state_dim", args.state_dim),
        weight_(parameters().declare(
            "weight", {args.state_dim, args.input_dim},
            context.build(args.init.param_init)->for_matrix(args.input_dim, args.state_dim), 1)) {
    parameters().allocate(context.random());
  }

  Attend start(const Sequence& source) const override {
    return by_dot_product(ops::linear(input_.of(source.values), weight_), source,
                          [this](const Tensor& states) { return state_.of(states); });
  }

 private:
  Width input_;
  Width state_;
  Tensor weight_;
};

}  // namespace

void register_attenders(Registry& registry) {
  registry.add<MlpAttender>();
  registry.add<DotAttender>();
  registry.add<BilinearAttender>();
}

}  // namespace xtrain
