#pragma once

#include "xtrain/kernels/update.h"
#include "xtrain/optim/optimizer.h"

namespace xtrain {

struct AdamMoments {
  double beta_1 = 0.9;
  double beta_2 = 0.999;
  double eps = 1e-8;

  // The kernel's settings for one Adam step, without weight decay. `updates` counts from 1.
  kernels::AdamStep step(int64_t updates, double rate, double scale) const;
};

constexpr std::tuple kAdamMomentRows{
    arg("beta_1", &AdamMoments::beta_1, "Adam's decay of the mean gradient.").at_least(0).below(1),
    arg("beta_2", &AdamMoments::beta_2, "Adam's decay of the mean squared gradient.")
        .at_least(0)
        .below(1),
    arg("eps", &AdamMoments::eps, "Added to Adam's denominator.").at_least(1e-30)};

class AdamTrainer final : public ElementwiseOptimizer {
 public:
  struct Args {
    double alpha = 0.001;
    AdamMoments moments{};
    double weight_decay = 0;
    bool decoupled_weight_decay = false;
    bool amsgrad = false;
    OptimizerArgs common{};
  };

  static constexpr auto spec = component<Optimizer>(
      "AdamTrainer", "Adam (Kingma and Ba, 2015).",
      arg("alpha", &Args::alpha, "The learning rate.").at_least(0),
      include(&Args::moments, kAdamMomentRows),
      arg("weight_decay", &Args::weight_decay, "L2 penalty, added to the gradient.").at_least(0),
      arg("decoupled_weight_decay", &Args::decoupled_weight_decay,
          "Instead shrink the weights by rate × weight_decay, as AdamW does."),
      arg("amsgrad", &Args::amsgrad, "Divide by the largest mean square so far."),
      include(&Args::common, kOptimizerRows));

  AdamTrainer(const Args& args, Context& context)
      : ElementwiseOptimizer(args.common, context), args_(args) {}

  int moment_count() const override { return args_.amsgrad ? 3 : 2; }

 private:
  double base_rate(int64_t /*step*/) const override { return args_.alpha; }
  void apply_to(const Slice& slice, double rate, double scale) const override;

  Args args_;
};

class NoamTrainer final : public ElementwiseOptimizer {
 public:
  struct Args {
    double alpha = 1;
    int dim = 512;
    std::optional<int> warmup_steps = 4000;
    AdamMoments moments{.beta_2 = 0.98, .eps = 1e-9};
    OptimizerArgs common{};
  };

  static constexpr auto spec = component<Optimizer>(
      "NoamTrainer",
      "Adam at the rate alpha · dim^−0.5 · min(t^−0.5, t · warmup_steps^−1.5) for update t.",
      arg("alpha", &Args::alpha, "Scales the rate.").at_least(0),
      arg("dim", &Args::dim, "The model's width.").at_least(1),
      arg("warmup_steps", &Args::warmup_steps,
          "Updates over which the rate rises; 0 or null for none.")
          .at_least(0),
      include(&Args::moments, kAdamMomentRows), include(&Args::common, kOptimizerRows));

  NoamTrainer(const Args& args, Context& context)
      : ElementwiseOptimizer(args.common, context), args_(args) {}

  int moment_count() const override { return 2; }

 private:
  double base_rate(int64_t step) const override;
  void apply_to(const Slice& slice, double rate, double scale) const override;

  Args args_;
};

}  // namespace xtrain
