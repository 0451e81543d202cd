#pragma once

#include <memory>

#include "xtrain/config/component.h"
#include "xtrain/nn/parameters.h"

namespace xtrain {

class Initializer : public Component {
 public:
  static constexpr std::string_view kind = "initializer";

  // A vector, or a row of an embedding table, counts as a square matrix of its width.
  virtual Init for_matrix(int64_t inputs, int64_t outputs) const = 0;
  Init for_vector(int64_t width) const { return for_matrix(width, width); }
};

struct WeightInit {
  Child<Initializer> param_init{"!GlorotInitializer {}"};
};

constexpr std::tuple kWeightInitRows{
    arg("param_init", &WeightInit::param_init, "Initialises the weights.").or_global("param_init")};

struct InitArgs {
  WeightInit weights{};
  Child<Initializer> bias_init{"!ZeroInitializer {}"};
};

constexpr std::tuple kInitRows{
    include(&InitArgs::weights, kWeightInitRows),
    arg("bias_init", &InitArgs::bias_init, "Initialises the biases.").or_global("bias_init")};

struct Initializers {
  Initializers(const InitArgs& args, Context& context)
      : weights(context.build(args.weights.param_init)), biases(context.build(args.bias_init)) {}

  std::shared_ptr<Initializer> weights;
  std::shared_ptr<Initializer> biases;
};

void register_initializers(Registry& registry);

}  // namespace xtrain
