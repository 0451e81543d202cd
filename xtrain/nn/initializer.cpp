#include "xtrain/nn/initializer.h"

#include <cmath>

namespace xtrain {
namespace {

class GlorotInitializer final : public Initializer {
 public:
  struct Args {
    double gain = 1;
  };
  static constexpr auto spec =
      component<Initializer>("GlorotInitializer",
                             "Uniform in ±gain · √(6 / (inputs + outputs)): for each gate of an "
                             "LSTM, and by the width alone for embeddings.",
                             arg("gain", &Args::gain, "Scales the range.").at_least(0));

  explicit GlorotInitializer(const Args& args) : gain_(args.gain) {}
  Init for_matrix(int64_t inputs, int64_t outputs) const override {
    return {.spread = gain_ * Init::glorot(inputs, outputs).spread};
  }

 private:
  double gain_;
};

class LeCunUniformInitializer final : public Initializer {
 public:
  struct Args {
    double scale = 1;
  };
  static constexpr auto spec =
      component<Initializer>("LeCunUniformInitializer", "Uniform in ±scale · √(3 / inputs).",
                             arg("scale", &Args::scale, "Scales the range.").at_least(0));

  explicit LeCunUniformInitializer(const Args& args) : scale_(args.scale) {}
  Init for_matrix(int64_t inputs, int64_t /*outputs*/) const override {
    return {.spread = scale_ * std::sqrt(3 / static_cast<double>(inputs))};
  }

 private:
  double scale_;
};

// An initializer that ignores the shape.
class FixedInitializer : public Initializer {
 public:
  explicit FixedInitializer(const Init& init = {}) : init_(init) {}
  Init for_matrix(int64_t /*inputs*/, int64_t /*outputs*/) const final { return init_; }

 private:
  Init init_;
};

struct ZeroInitializer final : FixedInitializer {
  struct Args {};
  static constexpr auto spec = component<Initializer>("ZeroInitializer", "All zeros.");
};

struct ConstInitializer final : FixedInitializer {
  struct Args {
    double c = 0;
  };
  static constexpr auto spec = component<Initializer>("ConstInitializer", "One value throughout.",
                                                      arg("c", &Args::c, "The value.").required());
  explicit ConstInitializer(const Args& args) : FixedInitializer({.centre = args.c}) {}
};

struct UniformInitializer final : FixedInitializer {
  struct Args {
    double scale = 0;
  };
  static constexpr auto spec =
      component<Initializer>("UniformInitializer", "Uniform in ±scale.",
                             arg("scale", &Args::scale, "The bound.").required().at_least(0));
  explicit UniformInitializer(const Args& args) : FixedInitializer({.spread = args.scale}) {}
};

struct NormalInitializer final : FixedInitializer {
  struct Args {
    double mean = 0;
    double var = 1;
  };
  static constexpr auto spec = component<Initializer>(
      "NormalInitializer", "Normally distributed.", arg("mean", &Args::mean, "The mean."),
      arg("var", &Args::var, "The variance.").at_least(0));
  explicit NormalInitializer(const Args& args)
      : FixedInitializer({.centre = args.mean, .spread = std::sqrt(args.var), .normal = true}) {}
};

}  // namespace

void register_initializers(Registry& registry) {
  registry.add<GlorotInitializer>();
  registry.add<LeCunUniformInitializer>();
  registry.add<ZeroInitializer>();
  registry.add<ConstInitializer>();
  registry.add<UniformInitializer>();
  registry.add<NormalInitializer>();
}

}  // namespace xtrain
