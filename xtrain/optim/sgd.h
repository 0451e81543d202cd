#pragma once

#include "xtrain/optim/optimizer.h"
#include "xtrain/optim/updates.h"

namespace xtrain {

class SimpleSGDTrainer final : public ElementwiseOptimizer {
 public:
  struct Args {
    double e0 = 0.1;
    double momentum = 0;
    double weight_decay = 0;
    double dampening = 0;
    bool nesterov = false;
    OptimizerArgs common{};

    void check(Problems& problems) const {
      if (momentum == 0 && (nesterov || dampening > 0)) {
        problems.error(nesterov ? "nesterov" : "dampening",
                       "nesterov and dampening need a momentum");
      }
    }
  };

  static constexpr auto spec = component<Optimizer>(
      "SimpleSGDTrainer", "Stochastic gradient descent.",
      arg("e0", &Args::e0, "The learning rate.").at_least(0),
      arg("momentum", &Args::momentum, "The share of the last step that carries on.")
          .at_least(0)
          .below(1),
      arg("weight_decay", &Args::weight_decay, "L2 penalty, added to the gradient.").at_least(0),
      arg("dampening", &Args::dampening,
          "The share of each gradient that is kept out of the momentum.")
          .at_least(0)
          .at_most(1),
      arg("nesterov", &Args::nesterov, "Use Nesterov's momentum."),
      include(&Args::common, kOptimizerRows));

  SimpleSGDTrainer(const Args& args, Context& context)
      : ElementwiseOptimizer(args.common, context), args_(args) {}

  int moment_count() const override { return args_.momentum > 0 ? 1 : 0; }

 private:
  double base_rate(int64_t /*step*/) const override { return args_.e0; }

  void apply_to(const Slice& slice, double rate, double scale) const override {
    const double dampening = slice.updates > 1 ? args_.dampening : 0;  // As in PyTorch.
    ops::sgd_update({static_cast<float>(scale), static_cast<float>(args_.weight_decay),
                     static_cast<float>(rate), static_cast<float>(args_.momentum),
                     static_cast<float>(1 - dampening), args_.nesterov},
                    slice.weights, slice.gradients,
                    slice.moments.empty() ? Tensor() : slice.moments[0]);
  }

  Args args_;
};

}  // namespace xtrain
