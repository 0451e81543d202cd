#pragma once

#include <ATen/core/Tensor.h>

#include "xtrain/models/loss_calculator.h"

namespace xtrain {

class CompositeLoss final : public LossCalculator {
 public:
  struct Args {
    std::vector<Child<LossCalculator>> pt_losses{};
    std::vector<double> loss_weight{};

    void check(Problems& problems) const {
      if (loss_weight.empty() || loss_weight.size() == pt_losses.size()) return;
      problems.error("loss_weight", "give one loss_weight for each of pt_losses");
    }
  };
  static constexpr auto spec = component<LossCalculator>(
      "CompositeLoss", "A weighted sum of losses.",
      arg("pt_losses", &Args::pt_losses, "The losses.").required(),
      arg("loss_weight", &Args::loss_weight, "Their weights; 1 each by default."));

  CompositeLoss(const Args& args, Context& context)
      : parts_(context.build(args.pt_losses)), weights_(args.loss_weight) {
    weights_.resize(parts_.size(), 1);
  }

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override {
    Tensor sum = parts_[0]->loss(model, batch, pass).mul(weights_[0]);
    for (size_t i = 1; i < parts_.size(); ++i) {
      sum = sum.add(parts_[i]->loss(model, batch, pass), weights_[i]);
    }
    return sum;
  }

 private:
  std::vector<std::shared_ptr<LossCalculator>> parts_;
  std::vector<double> weights_;
};

}  // namespace xtrain
