#pragma once

#include "xtrain/base/log.h"
#include "xtrain/metrics/evaluator.h"
#include "xtrain/models/loss_calculator.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain {

class MinRiskLoss final : public LossCalculator {
 public:
  struct Args {
    Child<Evaluator> evaluation_metric{"!FastBLEUEvaluator {}"};
    double alpha = 0.005;
    bool inv_eval = true;
    bool unique_sample = true;
    Child<SearchStrategy> search_strategy{"!SamplingSearch {}"};
  };
  static constexpr auto spec = component<LossCalculator>(
      "MinRiskLoss",
      "Minimum risk training (Shen et al., 2016): the metric of a few outputs, each weighted by "
      "softmax(alpha × its log-probability).",
      arg("evaluation_metric", &Args::evaluation_metric, "Scores an output against its reference."),
      arg("alpha", &Args::alpha, "Higher trusts the model's own ranking more.").above(0),
      arg("inv_eval", &Args::inv_eval,
          "Negate the metric, as one for which higher is better needs."),
      arg("unique_sample", &Args::unique_sample, "Count an output that is found twice only once."),
      arg("search_strategy", &Args::search_strategy, "Finds several outputs for each source."));

  MinRiskLoss(const Args& args, Context& context)
      : args_(args),
        metric_(context.build(args.evaluation_metric)),
        strategy_(context.build(args.search_strategy)) {
    if (!strategy_->gives_n_best()) {
      log::warn("{} learns nothing from a single output; raise sample_size, or set one_best: false",
                context.path());
    }
  }

  Tensor loss(const Model& model, const Batch& batch, Pass& pass) const override;

 private:
  Args args_;
  std::shared_ptr<Evaluator> metric_;
  std::shared_ptr<SearchStrategy> strategy_;
};

}  // namespace xtrain
