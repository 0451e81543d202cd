#pragma once

#include "xtrain/optim/optimizer.h"
#include "xtrain/optim/updates.h"

// The remaining optimizers of xnmt, by DyNet's formulas.
namespace xtrain {

class MomentumSGDTrainer final : public ElementwiseOptimizer {
 public:
  struct Args {
    double e0 = 0.01;
    double mom = 0.9;
    OptimizerArgs common{};
  };
  static constexpr auto spec = component<Optimizer>(
      "MomentumSGDTrainer",
      "Gradient descent whose last step carries on: v ← mom · v − rate · gradient.",
      arg("e0", &Args::e0, "The learning rate.").at_least(0),
      arg("mom", &Args::mom, "The share of the last step that carries on.").at_least(0).below(1),
      include(&Args::common, kOptimizerRows));

  MomentumSGDTrainer(const Args& args, Context& context)
      : ElementwiseOptimizer(args.common, context), args_(args) {}
  int moment_count() const override { return 1; }

 private:
  double base_rate(int64_t /*step*/) const override { return args_.e0; }
  void apply_to(const Slice& slice, double rate, double scale) const override {
    ops::sgd_update({.gradient_scale = static_cast<float>(scale),
                     .l2 = 0,
                     .rate = 1,
                     .momentum = static_cast<float>(args_.mom),
                     .gradient_share = static_cast<float>(rate),
                     .nesterov = false},
                    slice.weights, slice.gradients, slice.moments[0]);
  }

  Args args_;
};

class AdagradTrainer final : public ElementwiseOptimizer {
 public:
  struct Args {
    double e0 = 0.1;
    double eps = 1e-20;
    OptimizerArgs common{};
  };
  static constexpr auto spec =
      component<Optimizer>("AdagradTrainer", "Adagrad (Duchi et al., 2011).",
                           arg("e0", &Args::e0, "The learning rate.").at_least(0),
                           arg("eps", &Args::eps, "Added under the square root.").at_least(1e-30),
                           include(&Args::common, kOptimizerRows));

  AdagradTrainer(const Args& args, Context& context)
      : ElementwiseOptimizer(args.common, context), args_(args) {}
  int moment_count() const override { return 1; }

 private:
  double base_rate(int64_t /*step*/) const override { return args_.e0; }
  void apply_to(const Slice& slice, double rate, double scale) const override {
    const Tensor& gradient = slice.gradients.mul_(scale);
    const Tensor& squares = slice.moments[0].addcmul_(gradient, gradient);
    slice.weights.addcdiv_(gradient, squares.add(args_.eps).sqrt_(), -rate);
    gradient.zero_();
  }

  Args args_;
};

class AdadeltaTrainer final : public ElementwiseOptimizer {
 public:
  struct Args {
    double eps = 1e-6;
    double rho = 0.95;
    OptimizerArgs common{};
  };
  static constexpr auto spec = component<Optimizer>(
      "AdadeltaTrainer", "Adadelta (Zeiler, 2012). Its rate is 1.",
      arg("eps", &Args::eps, "Added under both square roots.").at_least(1e-30),
      arg("rho", &Args::rho, "The decay of the mean squares.").at_least(0).below(1),
      include(&Args::common, kOptimizerRows));

  AdadeltaTrainer(const Args& args, Context& context)
      : ElementwiseOptimizer(args.common, context), args_(args) {}
  int moment_count() const override { return 2; }

 private:
  double base_rate(int64_t /*step*/) const override { return 1; }
  void apply_to(const Slice& slice, double rate, double scale) const override {
    const Tensor& step = slice.gradients.mul_(scale);
    const Tensor& gradient_squares = slice.moments[0].lerp_(step.square(), 1 - args_.rho);
    step.mul_(slice.moments[1].add(args_.eps).div_(gradient_squares.add(args_.eps)).sqrt_());
    slice.moments[1].lerp_(step.square(), 1 - args_.rho);
    slice.weights.sub_(step, rate);
    step.zero_();
  }

  Args args_;
};

}  // namespace xtrain
