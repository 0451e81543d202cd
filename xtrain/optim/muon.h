#pragma once

#include "xtrain/optim/adam.h"

namespace xtrain {

class MuonTrainer final : public Optimizer {
 public:
  struct Args {
    double alpha = 0.004;
    double momentum = 0.95;
    double weight_decay = 0;
    double adam_scale = 1;
    AdamMoments moments{.beta_2 = 0.98};
    OptimizerArgs common{.rescale_grads = 1.0};
    int newton_schulz_steps = 5;
  };

  static constexpr auto spec = component<Optimizer>(
      "MuonTrainer",
      "Muon (Jordan et al., 2024): orthogonalised Nesterov momentum on the hidden layers' "
      "matrices, scaled to the size of an Adam update, and Adam on the other weights.",
      arg("alpha", &Args::alpha, "The learning rate.").at_least(0),
      arg("momentum", &Args::momentum, "The matrices' momentum.").at_least(0).below(1),
      arg("weight_decay", &Args::weight_decay, "Shrinks the matrices by rate × weight_decay.")
          .at_least(0),
      arg("adam_scale", &Args::adam_scale, "Multiplies the rate of the other weights.").at_least(0),
      arg("newton_schulz_steps", &Args::newton_schulz_steps,
          "Fewer are faster, and leave small singular values small.")
          .at_least(1)
          .at_most(20),
      include(&Args::moments, kAdamMomentRows), include(&Args::common, kOptimizerRows));

  MuonTrainer(const Args& args, Context& context) : Optimizer(args.common, context), args_(args) {}

  int moment_count() const override { return 2; }

 private:
  double base_rate(int64_t /*step*/) const override { return args_.alpha; }
  void apply(const Slot& slot, double rate, double scale) const override;

  Args args_;
};

}  // namespace xtrain
